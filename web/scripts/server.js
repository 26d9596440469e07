// Builds and starts the real server from this checkout, for the scripts and the browser tests.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const web = fileURLToPath(new URL("..", import.meta.url));

/** Makes a temporary folder. */
export function scratch() {
  const path = mkdtempSync(join(tmpdir(), "rehearsal-page-"));
  return { path, remove: () => rmSync(path, { recursive: true, force: true }) };
}

/**
 * Returns REHEARSAL_BINARY if it is set. Otherwise builds the binary, which embeds dist as it stands, and returns its path.
 * @param {string} folder
 */
export function buildServer(folder) {
  if (process.env.REHEARSAL_BINARY) return process.env.REHEARSAL_BINARY;
  const binary = join(folder, process.platform === "win32" ? "rehearsal.exe" : "rehearsal");
  execFileSync("go", ["build", "-o", binary, "./cmd/rehearsal"], { cwd: join(web, ".."), stdio: "inherit" });
  return binary;
}

/**
 * This process's environment with none of the caller's own settings, and then some that are given.
 * @param {Record<string, string>} [env]
 */
export function environment(env) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(REHEARSAL|OPENAI)_/.test(name));
  return { ...Object.fromEntries(inherited), ...env };
}

/**
 * Starts a server, or another command that serves, on loopback.
 * @param {{binary: string, data: string, port?: string, env?: Record<string, string>, command?: string[]}} options
 */
export async function startServer({ binary, data, port = "0", env, command = ["serve"] }) {
  const child = spawn(binary, [...command, "--json", "--addr", `127.0.0.1:${port}`, "--data", data], {
    env: environment(env),
    stdio: ["ignore", "pipe", "pipe"],
  });
  createInterface(child.stderr).on("line", (line) => line.includes('"level":"INFO"') || console.error(line));
  const ended = once(child, "exit");
  let said = "";
  for await (const line of createInterface(child.stdout)) {
    said += line;
    if (!line.endsWith("}") || line.startsWith(" ")) continue;
    const stop = async () => {
      child.kill("SIGKILL");
      await ended;
    };
    return { url: String(JSON.parse(said).url), stop };
  }
  throw new Error("The server ended before it gave its address.");
}
