import { expect, test } from "@playwright/test";
import { startEngine } from "./helpers.ts";

/** Loads two tables and defines `join()`, which shuffles both and has 20,000 rows. */
async function prepareJoin(page, workers = 2) {
  await startEngine(page, workers);
  await page.evaluate(async () => {
    const csv = (name, step) => `k,${name}\n${Array.from({ length: 40_000 }, (_, i) => `${i * step},${i}`).join("\n")}`;
    const [left, right] = [await engine.load(csv("a", 1)), await engine.load(new Blob([csv("b", 2)]))];
    const scenario = {
      version: 1,
      left: { name: "l", ref: left.ref, hint: "merge" },
      right: { name: "r", ref: right.ref },
      join: { how: "inner", on: ["k"] },
      conf: { "spark.sql.adaptive.enabled": "false" },
    };
    globalThis.join = (options) =>
      engine.run(scenario, options).then(
        ({ rowCount }) => rowCount,
        ({ condition }) => condition,
      );
    // Hundreds of millions of pairs, which no index can skip.
    const side = (name) => ({ name, generate: { rows: 30_000, keys: 30_000 } });
    globalThis.slow = {
      version: 1,
      left: side("l"),
      right: side("r"),
      join: { how: "inner", condition: "(l.key * r.key) % 1000003 = -1" },
    };
  });
}

function countWorkers(page) {
  const started = { count: 0 };
  page.on("worker", () => started.count++);
  return started;
}

/** Runs in a worker. It ends itself in place of sending its first block of rows. */
function dieMidShuffle() {
  const send = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (message, transfer) {
    if (message.length > 10_000) self.close();
    else send.call(this, message, transfer);
  };
}

for (const rank of [0, 1]) {
  test(`a run is repeated on rebuilt tables when worker ${rank} dies mid-shuffle`, async ({ page }) => {
    const started = countWorkers(page);
    await prepareJoin(page);
    await page.workers()[rank].evaluate(dieMidShuffle);
    expect(await page.evaluate(() => join())).toBe(20_000);
    expect(started.count).toBe(4);
  });
}

test("workers that keep dying give an error, and later calls work", async ({ page }) => {
  await page.route("**/worker.js", async (route) => {
    const script = await (await route.fetch()).text();
    await route.fulfill({ contentType: "text/javascript", body: `(${dieMidShuffle})();${script}` });
  });
  await startEngine(page);
  const load = () =>
    engine.load(`k\n${"12345\n".repeat(9000)}`).then(
      ({ rowCount }) => rowCount,
      ({ condition }) => condition,
    );
  expect(await page.evaluate(load)).toBe("WORKER_LOST");
  await page.unroute("**/worker.js");
  expect(await page.evaluate(load)).toBe(9000);
});

test("a worker that goes silent is replaced", async ({ page }) => {
  const started = countWorkers(page);
  await prepareJoin(page);
  await page.workers()[1].evaluate(() => {
    self.onmessage = null;
  });
  expect(await page.evaluate(() => join())).toBe(20_000);
  expect(started.count).toBe(4);
});

/** Gives the module's memory a maximum, in pages of 64 kB. */
function withMemoryLimit(wasm, pages) {
  let at = 8;
  const number = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      value += (wasm[at] & 0x7f) * 2 ** shift;
      if (wasm[at++] < 0x80) return value;
    }
  };
  const threeBytes = (value) => [(value & 0x7f) | 0x80, ((value >> 7) & 0x7f) | 0x80, value >> 14];
  for (const MEMORY = 5; ; ) {
    const [start, id, size] = [at, wasm[at++], number()];
    const end = at + size;
    if (id === MEMORY) {
      at += 2;
      const section = Buffer.from([MEMORY, 8, 1, 1, ...threeBytes(number()), ...threeBytes(pages)]);
      return Buffer.concat([wasm.subarray(0, start), section, wasm.subarray(end)]);
    }
    at = end;
  }
}

test("running out of memory fails clearly, and loses no table", async ({ page }) => {
  await page.route("**/joinlab.wasm", async (route) => {
    const body = withMemoryLimit(await (await route.fetch()).body(), 1500);
    await route.fulfill({ contentType: "application/wasm", body });
  });
  await prepareJoin(page);
  const failure = await page.evaluate(() =>
    engine.load(`a,b,c\n${"1,2,3\n".repeat(5_000_000)}`).catch(({ condition, message }) => ({ condition, message })),
  );
  expect(failure).toEqual({ condition: "WORKER_LOST", message: expect.stringContaining("out of memory") });
  expect(await page.evaluate(() => join())).toBe(20_000);
});

test("cancelling short calls keeps the workers and the order", async ({ page }) => {
  const started = countWorkers(page);
  await prepareJoin(page, 3);
  // The grace is a timer. With the clock stopped, a busy machine cannot make it run out.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const outcomes = await page.evaluate(async () => {
    const [running, queued] = [new AbortController(), new AbortController()];
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (...message) {
      post.apply(this, message);
      running.abort();
    };
    const settled = [];
    const calls = [{ signal: running.signal }, { signal: queued.signal }, {}];
    const all = calls.map((options, i) => join(options).then((outcome) => settled.push(`${i} ${outcome}`)));
    queued.abort();
    await Promise.all(all);
    return settled;
  });
  expect(outcomes).toEqual(["1 CANCELLED", "0 CANCELLED", "2 20000"]);
  expect(started.count).toBe(3);
});

/** Aborts the slow run once it is under way, and gives how it had ended a moment later. */
async function cancelSlowRun() {
  const controller = new AbortController();
  const { promise: underWay, resolve: onProgress } = Promise.withResolvers();
  const run = engine.run(slow, { signal: controller.signal, onProgress }).catch(({ condition }) => condition);
  await underWay;
  controller.abort();
  const { port1, port2 } = new MessageChannel();
  const moment = new Promise((late) => (port1.onmessage = () => late("still running")));
  port2.postMessage(0);
  return Promise.race([run, moment]);
}

for (const workers of [1, 2]) {
  test(`a cancelled run rejects at once, and ${workers} workers give it up and keep their tables`, async ({ page }) => {
    const started = countWorkers(page);
    await prepareJoin(page, workers);
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    // The workers are listed in the order that they happened to start.
    const ranks = await Promise.all(page.workers().map((worker) => worker.evaluate(() => joinlabHost.rank)));
    const leader = page.workers()[ranks.indexOf(0)];
    await leader.evaluate(() => {
      const post = postMessage;
      globalThis.replies = [];
      globalThis.postMessage = (message, options) => {
        if (message.kind === "reply") replies.push(JSON.parse(message.json).error?.condition);
        post(message, options);
      };
    });
    expect(await page.evaluate(cancelSlowRun)).toBe("CANCELLED");
    expect(await page.evaluate(() => join())).toBe(20_000);
    expect(await leader.evaluate(() => replies)).toEqual(["CANCELLED", undefined]);
    expect(started.count).toBe(workers);
  });
}

test("workers that do not give up a cancelled run are replaced", async ({ page }) => {
  const started = countWorkers(page);
  await prepareJoin(page);
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, transfer) {
      if (message.kind !== "cancel") post.call(this, message, transfer);
    };
  });
  expect(await page.evaluate(cancelSlowRun)).toBe("CANCELLED");
  expect(await page.evaluate(() => join())).toBe(20_000);
  expect(started.count).toBe(4);
});

test("the engine starts when its WASM has the wrong type", async ({ page }) => {
  await page.route("**/joinlab.wasm", async (route) => {
    await route.fulfill({ contentType: "application/octet-stream", body: await (await route.fetch()).body() });
  });
  await prepareJoin(page, 1);
  expect(await page.evaluate(() => join())).toBe(20_000);
});

for (const file of ["joinlab.wasm", "worker.js"]) {
  test(`a missing ${file} is an error`, async ({ page }) => {
    await page.route(`**/${file}`, (route) => route.fulfill({ status: 404 }));
    await expect(startEngine(page)).rejects.toThrow("The engine could not start");
  });
}

test("closing rejects the calls that wait", async ({ page }) => {
  await prepareJoin(page);
  const outcomes = await page.evaluate(() => {
    const calls = [join(), join()];
    engine.close();
    return Promise.all([...calls, join()]);
  });
  expect(outcomes).toEqual(["CANCELLED", "CANCELLED", "CANCELLED"]);
  await expect.poll(() => page.workers().length).toBe(0);
});
