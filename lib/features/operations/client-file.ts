import { existsSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "@/lib/http/package-root";

type Bytes = Buffer<ArrayBuffer>;

interface ClientFile {
  /** A hash of all that it carries. */
  build: string;
  bytes(): Bytes;
}

const FIRST_LINE_BYTES = 200;

let opened: ClientFile | null | undefined;

function readStart(descriptor: number, length: number): Bytes {
  const bytes = Buffer.alloc(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, 0));
}

function open(): ClientFile | null {
  const file = join(/* turbopackIgnore: true */ packageRoot(), "dist", "client.cjs");
  if (!existsSync(file)) return null;
  const descriptor = openSync(file, "r");
  const build = /, build (\w+)/.exec(readStart(descriptor, FIRST_LINE_BYTES).toString())?.[1];
  // Downloads that overlap share one copy, and an idle server holds none.
  let shared: WeakRef<Bytes> | undefined;
  function bytes(): Bytes {
    const whole = shared?.deref() ?? readStart(descriptor, fstatSync(descriptor).size);
    shared = new WeakRef(whole);
    return whole;
  }
  return build ? { build, bytes } : null;
}

/** It stays open, so that a build beside a running server does not change what that serves. Null if none was built. */
export function clientFile(): ClientFile | null {
  if (opened === undefined) opened = open();
  return opened;
}
