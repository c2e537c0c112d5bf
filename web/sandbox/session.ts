/** The script's own engine. wasm/script.go is the other side. */
import "wasm_exec";
import { type Failure, toFailure } from "../engine/errors.ts";
import type { ScriptFile } from "../engine/script/protocol.ts";
import type { Decoded } from "../formats/formats.ts";
import { gunzip } from "../formats/gunzip.ts";
import { readParquet } from "../formats/read-parquet.ts";
import { wordReply } from "../messages/reply.ts";
import { binaryFormat, decode, joinPayloads, type Payload, type Unpacked, unpack } from "../worker/decode.ts";
import { splitParts } from "../worker/parts.ts";

/** Answers a request. Both are JSON. */
export type Serve = (request: string) => string;

type Read = Payload | { payload?: undefined; failure: Failure };

const failed = (cause: unknown): Read => ({ failure: toFailure(cause, "MALFORMED_INPUT") });

function open({ file, parts }: ScriptFile): Unpacked[] {
  return unpack(splitParts(new Uint8Array(new FileReaderSync().readAsArrayBuffer(file)), parts).files, gunzip);
}

const asText = ({ content }: Unpacked): Decoded => ({ payload: content });

function readText(source: ScriptFile): Read {
  try {
    const files = open(source);
    return joinPayloads(files, files.map(asText));
  } catch (cause) {
    return failed(cause);
  }
}

async function readWithParquet(source: ScriptFile): Promise<Read> {
  const files = open(source);
  const decoded: Decoded[] = [];
  for (const file of files) {
    const isParquet = binaryFormat(file) === "Parquet";
    decoded.push(isParquet ? await decode(file, { onProgress() {} }, async () => readParquet) : asText(file));
  }
  return joinPayloads(files, decoded);
}

async function holdsParquet({ file, parts = [{ path: "", bytes: file.size }] }: ScriptFile): Promise<boolean> {
  let start = 0;
  for (const { bytes } of parts) {
    if ((await file.slice(start, start + 4).text()) === "PAR1") return true;
    start += bytes;
  }
  return false;
}

/** A script cannot wait for the Parquet reader, so those files are read first, if it may want any. */
async function readParquetFiles(files: Map<string, ScriptFile>, code: string): Promise<Map<string, Read>> {
  const read = new Map<string, Read>();
  for (const [name, source] of /parquet|load/i.test(code) ? files : []) {
    if (await holdsParquet(source)) read.set(name, await readWithParquet(source).catch(failed));
  }
  return read;
}

export async function startSession(engine: Blob, files: Map<string, ScriptFile>, code: string): Promise<Serve> {
  const parquet = await readParquetFiles(files, code);
  function readFile(name: string): { about: string; content: Uint8Array } {
    const source = files.get(name) as ScriptFile;
    const { payload = new Uint8Array(), ...about } = parquet.get(name) ?? readText(source);
    return { about: JSON.stringify(about), content: payload };
  }
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(await engine.arrayBuffer(), go.importObject);
  return new Promise((resolve, fail) => {
    const ready = (serve: Serve): void => resolve((request) => wordReply(serve(request)));
    Object.assign(globalThis, { joinlabScriptHost: { ready, readFile, fileNames: JSON.stringify([...files.keys()]) } });
    go.run(instance).then(fail, fail);
  });
}
