// A hook's input and a repository can name any file: one that is missing, huge, or a pipe that nobody writes to.
const { closeSync, constants, fstatSync, openSync, readSync, realpathSync } = process.getBuiltinModule("fs");

export interface OpenFile {
  size: number;
  read(start: number, end: number): Buffer;
}

/** Context is never worth a failure. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Undefined unless it is a regular file and all goes well. */
export function withFile<Result>(path: string, use: (file: OpenFile) => Result): Result | undefined {
  return attempt(() => {
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const read = (start: number, end: number): Buffer => {
      const bytes = Buffer.allocUnsafe(end - start);
      return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
    };
    try {
      const stats = fstatSync(descriptor);
      return stats.isFile() ? use({ size: stats.size, read }) : undefined;
    } finally {
      closeSync(descriptor);
    }
  });
}

/** Without outer spaces. Undefined for a larger file. */
export function readSmallFile(path: string, mostBytes = 4096): string | undefined {
  return withFile(path, ({ size, read }) => (size <= mostBytes ? read(0, size).toString().trim() : undefined));
}

export function realPath(path: string): string | undefined {
  return attempt(() => realpathSync.native(path));
}
