/** The JavaScript API: `const engine = await createEngine()`. */

export type * from "./engine/answers.ts";
export { createEngine, type EngineOptions } from "./engine/create.ts";
export type * from "./engine/engine.ts";
export type * from "./engine/files.ts";
export type * from "./engine/insights.ts";
export type * from "./engine/plans.ts";
export type * from "./engine/positions.ts";
export type * from "./engine/reading.ts";
export type * from "./engine/scenario.ts";
export type * from "./engine/scripts.ts";
export type * from "./engine/steps.ts";
