/** Another write got there first. Reload, and decide again. */
export class WriteConflict extends Error {
  constructor(options?: ErrorOptions) {
    super("Another write got there first", options);
    this.name = "WriteConflict";
  }
}

export function isUniqueViolation(error: unknown): boolean {
  return error instanceof Error && "code" in error && error.code === "P2002";
}

/** Prisma stamps its version on whatever a query throws, the driver's own errors included. */
export function isStorageFailure(error: unknown): boolean {
  if (!(error instanceof Error) || error.name === "PrismaClientValidationError") return false;
  return "clientVersion" in error || error.name === "DriverAdapterError" || error.name === "StorageFailure";
}

export class StorageFailure extends Error {
  constructor(cause: unknown) {
    super("The transaction did not commit", { cause });
    this.name = "StorageFailure";
  }
}
