/** Writes event logs with the fields, and about the bulk, of Spark's. */

const SQL = "org.apache.spark.sql.execution.ui.SparkListener";
const lines = (...events: object[]): string => events.map((event) => `${JSON.stringify(event)}\n`).join("");

export const application = (): string =>
  lines(
    { Event: "SparkListenerLogStart", "Spark Version": "4.1.0" },
    { Event: "SparkListenerEnvironmentUpdate", "Spark Properties": { "fs.s3a.secret.key": "hunter2" } },
    { Event: "SparkListenerApplicationStart", "App ID": "local-1" },
  );

export const applicationEnd = (): string => lines({ Event: "SparkListenerApplicationEnd" });

/** Spark counts much else for each task. */
const OTHER_METRICS = Array.from({ length: 24 }, (_, ID) => ({
  ...{ ID, Name: `internal.metrics.shuffle.read.figure${ID}`, Update: 12_345, Value: 1_234_567 },
  ...{ Internal: true, "Count Failed Values": true },
}));

/** A left join, each of whose tasks reads so many rows. The first task fails once, and then succeeds twice. */
export function joinQuery(id: number, taskRows: number[]): string {
  const [joined, leftRead, rightRead, leftWritten, rightWritten] = [1, 2, 3, 4, 5].map((metric) => 100 * id + metric);
  const node = (simpleString: string, metrics: Record<string, unknown>, ...children: object[]): object => ({
    ...{ nodeName: simpleString.split(" ")[0], simpleString, children },
    metrics: Object.entries(metrics).map(([name, accumulatorId]) => ({ name, accumulatorId })),
  });
  const side = (table: string, key: string, read: unknown, written: unknown): object =>
    node(
      `Exchange hashpartitioning(${key}, ${taskRows.length}), ENSURE_REQUIREMENTS`,
      { "records read": read, "shuffle records written": written },
      node(
        `FileScan parquet [${key}] Location: InMemoryFileIndex(1 paths)[s3a://key:hunter2@lake/hunter2/${table}]`,
        {},
      ),
    );
  const sparkPlanInfo = node(
    "Execute SaveIntoDataSourceCommand Map(password -> hunter2)",
    {},
    node(
      "SortMergeJoin [id#1L], [id#2L], LeftOuter",
      { "number of output rows": joined },
      side("orders", "id#1L", leftRead, leftWritten),
      side("customers", "id#2L", rightRead, rightWritten),
    ),
  );
  const task = (stage: number, partition: number, time: number, counts: unknown[][], Reason = "Success"): object => ({
    ...{ Event: "SparkListenerTaskEnd", "Stage ID": stage, "Stage Attempt ID": 0, "Task End Reason": { Reason } },
    "Task Info": {
      ...{ Index: partition, "Partition ID": partition, "Launch Time": 1000, "Finish Time": 1000 + time },
      Accumulables: [...counts.map(([ID, Name, count]) => ({ ID, Name, Update: String(count) })), ...OTHER_METRICS],
    },
  });
  const joining = (rows: number, partition: number, reason?: string): object => {
    const counts = [
      [joined, "number of output rows", rows],
      [leftRead, "records read", rows],
      [rightRead, "records read", 100],
    ];
    return task(2 * id + 1, partition, Math.round(rows / 100), counts, reason);
  };
  const written = [
    [leftWritten, "shuffle records written", taskRows.reduce((sum, rows) => sum + rows)],
    [rightWritten, "shuffle records written", 100 * taskRows.length],
  ];
  const description = `query ${id} with 'hunter2'`;
  return lines(
    { Event: `${SQL}SQLExecutionStart`, executionId: id, description, time: 1000, sparkPlanInfo },
    {
      Event: "SparkListenerJobStart",
      "Stage IDs": [2 * id, 2 * id + 1],
      Properties: { "spark.sql.execution.id": `${id}` },
    },
    task(2 * id, 0, 10, written),
    joining(7, 0, "ExceptionFailure"),
    joining(taskRows[0] ?? 0, 0),
    ...taskRows.map((rows, partition) => joining(rows, partition)),
    { Event: `${SQL}SQLExecutionEnd`, executionId: id, time: 1000 + Math.max(...taskRows) / 100 },
  );
}
