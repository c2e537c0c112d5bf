/** Where the engine's replies arrive, each message in them becomes its text. */
import { english } from "./en.ts";
import { type Message, Wording } from "./wording.ts";

const wording = new Wording(english);

/** No text within JSON can hold this, since its quotes would be escaped. */
const holdsMessage = (json: string): boolean => json.includes('{"$message":');

/** A user's column may be called $message too, but the value beside it is never an object. */
const isMessage = (value: Partial<Message>): value is Message =>
  typeof value.$message === "string" && typeof value.args === "object" && value.args !== null;

/** Works in place, which is several times as fast on rows as a reviver of JSON.parse. */
function wordWithin(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (isMessage(value)) return wording.word(value);
  const holder = value as Record<string | number, unknown>;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) holder[key] = wordWithin(holder[key]);
  return value;
}

export function parseReply(json: string): unknown {
  return holdsMessage(json) ? wordWithin(JSON.parse(json)) : JSON.parse(json);
}

/** For Python. A reply without messages stays as it is, since JavaScript would round its 64-bit integers. */
export function wordReply(json: string): string {
  return holdsMessage(json) ? JSON.stringify(parseReply(json)) : json;
}
