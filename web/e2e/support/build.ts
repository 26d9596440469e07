import { buildServer, scratch } from "../../scripts/server.js";

/** Builds the server once for all the tests. */
export default function build() {
  const folder = scratch();
  process.env.REHEARSAL_BINARY = buildServer(folder.path);
  return folder.remove;
}
