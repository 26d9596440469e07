/** Returns the address if it is http or https, which alone are safe to link to. */
export function webAddress(text: string | undefined): string | undefined {
  try {
    const url = new URL(text ?? "");
    return url.protocol === "http:" || url.protocol === "https:" ? url.href : undefined;
  } catch {
    return undefined;
  }
}

export function download(href: string, name: string) {
  Object.assign(document.createElement("a"), { href, download: fileName(name) }).click();
}

export function save(data: BlobPart, name: string) {
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  download(href, name);
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const fileName = (text: string) => text.replace(/[\p{Cc}<>:"/\\|?*]+/gu, "-").trim();
