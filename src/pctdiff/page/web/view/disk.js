// Files from the user's disk, and to it.
import { make } from "#view/dom";

const LARGEST_MB = 250;
const DOWNLOAD_MILLISECONDS = 600_000; // a Save dialog may stay open for long

export const WORKBOOKS = ".xlsx,.xlsm,.xltx,.xltm";
export const TABLES = `${WORKBOOKS},.xls,.xlsb,.ods,.csv,.tsv,.txt`;

/** @param {string} accept @param {(files: File[]) => void} take @param {boolean} multiple */
export function pick(accept, take, multiple = false) {
  const input = make("input", { type: "file", accept, multiple });
  input.onchange = () => input.files?.length && take([...input.files]);
  input.click();
}

/** A copy in memory: a browser refuses to read a file that was saved again since it was picked.
 * @param {File} file */
export async function snapshot(file) {
  if (file.size > LARGEST_MB * 1e6) {
    const cause = `it is too large for this browser: the page takes up to ${LARGEST_MB} MB.`;
    throw new Error(`${file.name}: ${cause} Split the data, or use pctdiff's command line.`);
  }
  try {
    return new File([await file.arrayBuffer()], file.name);
  } catch {
    throw new Error(`${file.name}: it cannot be read. If it is a folder, drop the files in it.`);
  }
}

/** @param {File} file */
export function download(file) {
  const href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
  make("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}
