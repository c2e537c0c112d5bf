import { type Arguments, type MessageId, message, type Phrase, phraseOf, unworded } from "../messages/message.ts";
import type { Wording } from "../messages/wording.ts";
import type { EngineError } from "./engine.ts";

/** An error as it crosses between threads. */
export type Failure = Pick<EngineError, "condition" | "place" | "pyspark" | "setupLines"> & { message: Phrase };

export const fromFailure = ({ message, ...rest }: Failure): EngineError => Object.assign(unworded(message), rest);

export const errorOf = (condition: string, message: Phrase): EngineError => fromFailure({ condition, message });

export const engineError = (condition: string, id: MessageId, args?: Arguments): EngineError =>
  errorOf(condition, message(id, args));

/** Gives anything thrown a condition, unless it has one. */
export function toFailure(cause: unknown, condition: string): Failure {
  return { condition: (cause as Partial<EngineError> | undefined)?.condition ?? condition, message: phraseOf(cause) };
}

/** The error as a caller gets it. It is a copy, since callers with other languages may get the same one. */
export function wordError<T>(error: T, wording: Wording): T {
  if (!(error instanceof Error && "phrase" in error)) return error;
  const { phrase: _, ...details } = error;
  return Object.assign(new Error(wording.of(error)), details) as T;
}

/** The same object, with methods that reject in the caller's language. */
export function wordingErrors<T extends object>(api: T, wording: () => Wording): T {
  const rethrow = (error: unknown): never => {
    throw wordError(error, wording());
  };
  const guarded =
    (method: (...args: unknown[]) => unknown) =>
    (...args: unknown[]): unknown => {
      const result = method(...args);
      return result instanceof Promise ? result.catch(rethrow) : result;
    };
  const members = Object.entries(api).map(([name, value]) => [
    name,
    value instanceof Function ? guarded(value) : value,
  ]);
  return Object.fromEntries(members);
}

export const cancelled = (): EngineError => engineError("CANCELLED", "exec.cancelled");

export function couldNotStart(cause: unknown): EngineError {
  const { condition, message: said } = toFailure(cause, "");
  if (condition === "ENGINE_UNAVAILABLE") return errorOf(condition, said);
  return engineError("ENGINE_UNAVAILABLE", "engine.couldNotStart", { cause: said });
}
