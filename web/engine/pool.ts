/** Runs calls one at a time, and keeps workers and their tables alive for them. It words nothing: its clients do. */
import { holdsMessage } from "../messages/message.ts";
import type { Assets } from "./assets.ts";
import { Crew, type Report, WORKER_LOST } from "./crew.ts";
import type { CallOptions, EngineError, TableSource } from "./engine.ts";
import { cancelled, couldNotStart, engineError, type Failure, fromFailure } from "./errors.ts";
import type { Alias, ReadOptions, TableOrigin } from "./files.ts";
import type { Job, Request } from "./protocol.ts";
import { explainMissingFile } from "./release.ts";
import { Spares } from "./spares.ts";

/** How long the workers have to give up a cancelled call, besides the time that loading the tables again would take. */
const GRACE_MS = 700;

export interface Call extends Pick<CallOptions, "signal"> {
  request: Request;
  report?: Report;
  /** The loaded tables that it reads. */
  refs?: (string | undefined)[];
  file?: Blob | Uint8Array;
}

export interface Outcome<T> {
  answer: T;
  /** Spares a search of the answer for them. */
  hasMessages: boolean;
  file?: Blob;
}

const toJob = (request: Request): Job => ({ op: request.op, json: JSON.stringify(request) });

export const loadRequest = (ref: string, options: ReadOptions, limit?: number): Request => ({
  ...options,
  op: "load",
  ref,
  limit,
});

export class Pool {
  /** What each table is rebuilt from, by ref. */
  readonly sources = new Map<string, TableSource>();
  /** How each table was read, once it has been. */
  readonly origins = new Map<string, TableOrigin>();
  /** The names in use, by ref. One is taken as soon as its load is asked for, and freed as soon as its drop is. */
  readonly aliases = new Map<string, Partial<Alias>>();
  /** Absent after a failure, so that the next call fetches the engine again. */
  private module?: Promise<WebAssembly.Module>;
  private readonly spares = new Spares();
  private crew: Crew;
  private queue: Promise<unknown> = Promise.resolve();
  private closed?: EngineError;

  constructor(
    readonly size: number,
    readonly assets: Assets,
  ) {
    this.crew = this.hire();
  }

  get ready(): Promise<void> {
    return this.crew.ready;
  }

  holds(ref: string): boolean {
    return !this.crew.ended && this.crew.tables.has(ref);
  }

  close(): void {
    this.closed = engineError("CANCELLED", "engine.closed");
    this.crew.end(this.closed);
    this.sources.clear();
  }

  call<T>(call: Call): Promise<Outcome<T>> {
    const { signal } = call;
    return new Promise((resolve, reject) => {
      if (signal?.aborted) throw cancelled();
      // Written now, since the caller may change its scenario while the call waits.
      const job = toJob(call.request);
      const abort = (): void => reject(cancelled());
      signal?.addEventListener("abort", abort, { once: true });
      this.queue = this.queue.then(async () => {
        await this.persist<T>(call, job).then(resolve, reject);
        signal?.removeEventListener("abort", abort);
      });
    });
  }

  private hire(): Crew {
    this.module ??= this.assets.compile().catch((cause) => {
      this.module = undefined;
      throw couldNotStart(cause);
    });
    return new Crew(this.size, this.assets, this.module);
  }

  /** Waiting as long as a restart would take never costs more than twice the better choice. */
  private graceMilliseconds(): number {
    return [...this.crew.tables.values()].reduce((sum, milliseconds) => sum + milliseconds, GRACE_MS);
  }

  private async persist<T>(call: Call, job: Job): Promise<Outcome<T>> {
    try {
      return await this.attempt(call, job);
    } catch (error) {
      if ((error as EngineError).condition !== WORKER_LOST) throw error;
      return this.attempt(call, job);
    }
  }

  private async attempt<T>(call: Call, job: Job): Promise<Outcome<T>> {
    if (this.closed) throw this.closed;
    if (call.signal?.aborted) throw cancelled();
    if (this.crew.ended) this.crew = this.hire();
    // Starting and rebuilding are never cut short: the next call needs them too, so typing would repeat them forever.
    await this.crew.ready;
    for (const ref of call.refs ?? []) {
      const source = ref && !this.crew.tables.has(ref) && this.sources.get(ref);
      if (!source || call.signal?.aborted) continue;
      const request = loadRequest(ref, source.options, 0);
      await this.serve(toJob(request), { ...call, request, file: source.file });
    }
    if (call.signal?.aborted) throw cancelled();
    let grace: ReturnType<typeof setTimeout> | undefined;
    const startGrace = (): void => {
      this.crew.cancel();
      grace = setTimeout(() => this.crew.end(cancelled()), this.graceMilliseconds());
    };
    call.signal?.addEventListener("abort", startGrace);
    return this.serve<T>(job, call).finally(() => {
      clearTimeout(grace);
      call.signal?.removeEventListener("abort", startGrace);
    });
  }

  private async serve<T>(job: Job, { request, signal, report, file: data }: Call): Promise<Outcome<T>> {
    const began = performance.now();
    const { json, file, returned } = await this.crew.serve(
      { ...job, file: data instanceof Uint8Array ? this.spares.copy(data) : data },
      (label, done) => signal?.aborted || report?.(label, done),
    );
    if (returned) this.spares.keep(returned);
    const { answer, error } = JSON.parse(json) as { answer: T; error?: Failure };
    if (error?.condition === "ENGINE_UNAVAILABLE") {
      // A worker remembers a failed import for life, so only new workers can fetch the library again.
      this.crew.end(fromFailure(error));
      error.message = await explainMissingFile(error.message);
    }
    if (error) throw fromFailure(error);
    const ref = String(request.ref);
    if (job.op === "load") {
      const { reading, file } = answer as TableOrigin;
      this.crew.tables.set(ref, performance.now() - began);
      this.origins.set(ref, structuredClone({ reading, file }));
    } else if (job.op === "drop") {
      this.crew.tables.delete(ref);
      this.origins.delete(ref);
    }
    return { answer, hasMessages: holdsMessage(json), file };
  }
}
