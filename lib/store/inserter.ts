import type { ArgType, SqlDriverAdapterFactory, Transaction } from "@prisma/driver-adapter-utils";

/** Both databases take at least 32,766 parameters in a statement. */
const MAX_PARAMETERS = 30_000;
const AS_GIVEN: ArgType = { scalarType: "unknown", arity: "scalar" };

type Row = Record<string, string | number | null>;

/**
 * Inserts rows through the driver adapter's own open transaction. Prisma's `createMany` compiles a query plan for
 * each number of rows, and even its raw queries copy every value through JSON: together, three times the cost of all
 * the rest of creating a decision. Only the writer may use it, which has one transaction open at a time.
 */
export class Inserter {
  private open: Transaction | undefined;

  /** The adapter to build the writer's client on. */
  watch(factory: SqlDriverAdapterFactory): SqlDriverAdapterFactory {
    const connect = async (): ReturnType<SqlDriverAdapterFactory["connect"]> => {
      const adapter = await factory.connect();
      const start = adapter.startTransaction.bind(adapter);
      adapter.startTransaction = async (isolationLevel) => (this.open = this.untilEnded(await start(isolationLevel)));
      return adapter;
    };
    return { provider: factory.provider, adapterName: factory.adapterName, connect };
  }

  /** The rows must all have the same keys. */
  async insert(table: "Event" | "Decision", rows: Row[]): Promise<void> {
    const columns = Object.keys(rows[0] ?? {});
    const rowsPerStatement = Math.floor(MAX_PARAMETERS / columns.length);
    for (let start = 0; start < rows.length; start += rowsPerStatement) {
      const transaction = this.open;
      if (!transaction) throw new Error("The transaction has ended");
      const args: unknown[] = [];
      const bind = (value: unknown): string => {
        args.push(value);
        return transaction.provider === "sqlite" ? "?" : `$${args.length}`;
      };
      const tuples = rows
        .slice(start, start + rowsPerStatement)
        .map((row) => `(${columns.map((column) => bind(row[column])).join()})`);
      const sql = `INSERT INTO "${table}" ("${columns.join('","')}") VALUES ${tuples.join()}`;
      await transaction.executeRaw({ sql, args, argTypes: args.map(() => AS_GIVEN) });
    }
  }

  /** Prisma rolls back a transaction that outlasts its limit. An insert after that would commit by itself. */
  private untilEnded(transaction: Transaction): Transaction {
    const execute = transaction.executeRaw.bind(transaction);
    transaction.executeRaw = (query) => {
      if (query.sql === "COMMIT" || query.sql === "ROLLBACK") this.open = undefined;
      return execute(query);
    };
    return transaction;
  }
}
