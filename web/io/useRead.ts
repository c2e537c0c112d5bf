import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { EngineError, Progress } from "../engine/engine.ts";
import { asEngineError } from "../lab/runner.ts";
import type { Destination, Input, Read } from "./importer.ts";
import { useWorkspace } from "./workspace.ts";

const TYPING_PAUSE = 150;

interface ReadState {
  /** The last read that succeeded. It stays while other options are tried on the same source, so they can be undone. */
  read?: Read;
  error?: EngineError;
  progress?: Progress;
  /** The input that `read` or `error` answers. */
  answers?: Input;
}

/** Reads an input whenever it changes. Each table is freed when the next replaces it, unless `take` was called. */
export function useRead(side: Destination, input: Input | undefined): ReadState & { busy: boolean; take(): void } {
  const { lab, importer } = useWorkspace();
  const { engine } = lab;
  const [state, setState] = useState<ReadState>({});
  const taken = useRef(false);

  useLayoutEffect(() => {
    if (!input) return setState({});
    const controller = new AbortController();
    const { signal } = controller;
    const onProgress = (progress: Progress): void => setState((before) => ({ ...before, progress }));
    let ref: string | undefined;
    const timer = setTimeout(
      async () => {
        try {
          const read = await importer.read(side, input, { signal, onProgress });
          ref = read.table.ref;
          setState({ read, answers: input });
        } catch (cause) {
          if (signal.aborted) return;
          const error = asEngineError(cause);
          setState(({ read }) => ({ read: read?.source === input.source ? read : undefined, error, answers: input }));
        }
      },
      typeof input.source === "string" ? TYPING_PAUSE : 0,
    );
    return () => {
      clearTimeout(timer);
      controller.abort();
      if (!taken.current) engine.then((ready) => ready.drop(ref ?? "")).catch(() => {});
    };
  }, [engine, input]);

  const take = (): void => {
    taken.current = true;
  };
  return { ...state, busy: input !== undefined && state.answers !== input, take };
}
