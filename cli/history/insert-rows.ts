import { inBatches } from "@/lib/coverage/history/batches";
import type { Prisma, Transaction } from "@/lib/platform/database";

/**
 * Like `createMany`, but Postgres reads the rows from JSON, which is several times as fast for thousands of them. A row
 * must bring any value that Prisma would have made up, such as a UUID.
 */
export async function insertRows(tx: Transaction, table: Prisma.ModelName, rows: object[]): Promise<void> {
  const given = [...new Set(rows.flatMap(Object.keys))];
  const columns = await tx.$queryRaw<{ name: string; fallback: string }[]>`
    select quote_ident(column_name) as name, coalesce(column_default, 'null') as fallback from information_schema.columns
    where table_schema = current_schema() and table_name = ${table} and column_name = any(${given})`;
  const statement = `
    insert into "${table}" (${columns.map(({ name }) => name)})
    select ${columns.map(({ name, fallback }) => `coalesce(${name}, ${fallback})`)}
    from json_populate_recordset(null::"${table}", $1::json)`;
  await inBatches(rows, (json) => tx.$executeRawUnsafe(statement, json));
}
