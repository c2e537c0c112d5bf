/** The worker within the sandbox. It runs one script, and then answers questions about it. */
import { fromFailure, toFailure } from "../engine/errors.ts";
import type { Message, Request, SentCopy } from "../engine/script/protocol.ts";
import type { JoinCopy } from "../engine/scripts.ts";
import type { BlockField } from "../formats/block.ts";
import { writeArrow } from "../formats/write-arrow.ts";
import { Output } from "./output.ts";
import { makeSnapshot, runPython } from "./python.ts";
import { type Serve, startSession } from "./session.ts";

let serve: Serve | undefined;

function ask<T>(request: object): T {
  const { value, error } = JSON.parse(serve?.(JSON.stringify(request)) ?? "{}");
  if (error) throw fromFailure(error);
  return value;
}

function copy(index: number): SentCopy {
  type Blocks = Record<string, { fields: BlockField[]; content: string }>;
  const { blocks, ...rest } = ask<JoinCopy & { blocks: Blocks }>({ op: "scenario", args: { index } });
  const files = Object.entries(blocks).map(([name, { fields, content }]) => {
    const block = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
    return [name, writeArrow(fields, block)] as const;
  });
  return { ...rest, files: new Map(files) };
}

async function answer(request: Request, post: (message: Message) => void): Promise<unknown> {
  if (request.op === "snapshot") return makeSnapshot(request.runtime);
  if (request.op === "joins") return ask({ op: "joins", args: { withLast: request.failed } });
  if (request.op === "copy") return copy(request.index);
  if (request.op !== "run") return ask(request);
  serve = await startSession(request.runtime.session, request.files, request.code);
  const output = new Output(post);
  try {
    return await runPython(request.runtime, request.code, serve, output);
  } finally {
    output.flush();
  }
}

self.onmessage = ({ ports: [port] }: MessageEvent): void => {
  if (!port) return;
  const post = (message: Message): void => port.postMessage(message);
  port.onmessage = ({ data }: MessageEvent<Request>) =>
    answer(data, post).then(
      (value) => post({ answer: value }),
      (cause) => post({ failure: toFailure(cause, "SCRIPT_CRASHED") }),
    );
};
