import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import type { Diagnosis } from "../engine/insights.ts";
import { useLab } from "./lab.ts";
import { type Query, TYPING_PAUSE, useQuery } from "./useQuery.ts";

const DiagnosisContext = createContext<Query<Diagnosis>>({ stale: true, overdue: false });

/** Shares one diagnosis among the views. A scenario that fails gets one too, since its findings say why. */
export function DiagnosisProvider({ children }: { children: ComponentChildren }): VNode {
  const lab = useLab();
  const scenario = lab.scenario.value;
  const query = useQuery((engine, options) => engine.diagnose(scenario, options), [scenario], {
    delay: TYPING_PAUSE,
    paused: lab.busy.value,
  });
  const ledger = query.value?.ledger;
  // A figure of 0 leaves the ledger, so it cannot stay selected.
  useLayoutEffect(() => {
    if (ledger?.entries.every(({ kind, rows }) => kind !== lab.only.peek() || rows === 0)) lab.only.value = undefined;
  }, [lab, ledger]);
  return <DiagnosisContext.Provider value={query}>{children}</DiagnosisContext.Provider>;
}

export const useDiagnosis = (): Query<Diagnosis> => useContext(DiagnosisContext);
