/** The expressions that keys are often made with, each over a million rows that seldom repeat. */
import { below, csv, type Random } from "./data.ts";
import type { Tables } from "./warehouse.ts";

export function people(random: Random): Tables {
  const line = (id: number): string => {
    const time = new Date(7e11 + 1000 * below(random, 1e9)).toISOString().slice(0, 19);
    const [name, email] = [`Name-${below(random, 1e6)} ab`, `user${id}@host${below(random, 999)}.org`];
    return [id, name, email, (1e4 * random()).toFixed(3), time.replace("T", " "), `at ${time}`].join();
  };
  return { people: csv("id,name,email,amount,seen,note", 1e6, line) };
}

const EXPRESSIONS = [
  "lower(trim(email))",
  "translate(name, '-a', '_b')",
  "split_part(email, '@', 2)",
  "regexp_extract(email, '@(.*)', 1)",
  "regexp_replace(email, '^user', '')",
  "md5(email)",
  "CAST(amount AS STRING)",
  "CAST(seen AS STRING)",
  "CAST(substring(note, 4) AS TIMESTAMP)",
  "CAST(date_trunc('month', seen) AS DATE)",
];

/** Both engines take them as they stand. */
export const FUNCTION_QUERIES = Object.fromEntries(
  EXPRESSIONS.map((text) => [text, `SELECT substring(CAST(max(${text}) AS STRING), 1, 20) AS most FROM people`]),
);
