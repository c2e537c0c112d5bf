/** Reading an event log of a gigabyte, all of whose tasks belong to joins. */
import { application, joinQuery } from "../e2e/io/event-log.ts";
import { startJoinlab } from "./contenders.ts";

export async function readLog(rounds: number): Promise<{ size: number; times: number[] }> {
  const engine = await startJoinlab(2);
  const parts = [new Blob([application()])];
  const size = (): number => parts.reduce((sum, part) => sum + part.size, 0);
  while (size() < 1e9) parts.push(new Blob([joinQuery(parts.length, Array(2000).fill(1000))]));
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const began = performance.now();
    const { queries } = await engine.readPlan(new Blob(parts));
    times.push(performance.now() - began);
    const isRight = queries.every(({ joins }) => joins[0]?.rowsOut === 2_000_000);
    if (!isRight || queries.length !== parts.length - 1) throw new Error("The log was misread.");
  }
  return { size: size(), times };
}
