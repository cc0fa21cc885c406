/** Another write got there first. Reload, and decide again. */
export class WriteConflict extends Error {
  constructor(options?: ErrorOptions) {
    super("Another write got there first", options);
    this.name = "WriteConflict";
  }
}

export function isUniqueViolation(error: unknown): boolean {
  const { code, cause } = error as { code?: string; cause?: { kind?: string } };
  // The first is Prisma's way to say it, and the second the driver adapter's.
  return code === "P2002" || cause?.kind === "UniqueConstraintViolation";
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
