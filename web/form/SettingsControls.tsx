import type { VNode } from "preact";
import { useKept, useLab } from "../lab/lab.ts";
import { parseBytes, parseCount } from "../ui/amounts.ts";
import { Button } from "../ui/Button.tsx";
import { Check } from "../ui/choices.tsx";
import { Line, TextInput } from "../ui/inputs.tsx";
import { withSetting } from "./edits.ts";
import { FieldError, useFieldError } from "./FieldError.tsx";

interface Setting {
  name: string;
  label: string;
  usual: string;
}

const SWITCHES: Setting[] = [
  { name: "spark.sql.ansi.enabled", label: "ANSI mode", usual: "true" },
  { name: "spark.sql.caseSensitive", label: "Case-sensitive names", usual: "false" },
  { name: "spark.sql.adaptive.enabled", label: "Adaptive execution", usual: "true" },
  { name: "spark.sql.join.preferSortMergeJoin", label: "Prefer sort-merge", usual: "true" },
];

/** Spark's own spelling of a size stays. Another, such as `1,500 MB`, becomes the nearest that Spark takes. */
function toSparkSize(text: string): string | undefined {
  const bytes = /^-?\d+([kmgtp]?b?)$/i.test(text) ? undefined : parseBytes(text);
  if (bytes === undefined) return undefined;
  return bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20}MB` : String(bytes);
}

/** Text that `respell` leaves alone goes to the engine, which refuses it as Spark does. */
const VALUES: (Setting & { respell(text: string): string | undefined })[] = [
  {
    name: "spark.sql.shuffle.partitions",
    label: "Shuffle partitions",
    usual: "4",
    respell: (text) => parseCount(text)?.toString(),
  },
  { name: "spark.sql.autoBroadcastJoinThreshold", label: "Broadcast threshold", usual: "10MB", respell: toSparkSize },
  { name: "spark.sql.session.timeZone", label: "Time zone", usual: "UTC", respell: () => undefined },
];

const shortName = (name: string): string => name.replace(/^spark\.(sql\.)?/, "");

/** A setting in a few words, for the summary under the join. */
export function describeSetting(name: string, value: string): string {
  const label = [...SWITCHES, ...VALUES].find((setting) => setting.name === name)?.label ?? shortName(name);
  return `${label} ${{ true: "on", false: "off" }[value] ?? value}`;
}

/** Spark's settings: the usual ones by their meaning, and any other by its name. */
export function SettingsControls(): VNode {
  const lab = useLab();
  const scenario = lab.scenario.value;
  const conf = scenario.conf ?? {};
  const error = useFieldError("settings");
  const entry = useKept("setting", "");
  const set = (name: string, value: string | undefined, typing?: string): void =>
    lab.update(withSetting(scenario, name, value), { typing });
  const others = Object.keys(conf).filter((name) => ![...SWITCHES, ...VALUES].some((setting) => setting.name === name));
  const [, newName, newValue] = /^\s*([^\s=]+)\s*[=\s]\s*([^\s=].*?)\s*$/.exec(entry.value) ?? [];

  function add(event: Event): void {
    event.preventDefault();
    if (!newName) return;
    set(newName, newValue);
    entry.value = "";
  }

  return (
    <>
      <div class="switches">
        {SWITCHES.map(({ name, label, usual }) => (
          <Check
            key={name}
            title={name}
            checked={String(conf[name] ?? usual).toLowerCase() === "true"}
            onChange={(on) => set(name, String(on) === usual ? undefined : String(on))}
          >
            {label}
          </Check>
        ))}
      </div>
      {VALUES.map(({ name, label, usual, respell }) => (
        <Line key={name} caption={label} title={name}>
          <TextInput
            label={label}
            placeholder={usual}
            value={conf[name] ?? ""}
            onChange={(text) => set(name, respell(text.trim()) ?? (text.trim() || undefined), name)}
          />
        </Line>
      ))}
      {others.map((name) => (
        <div key={name} class="line-controls other-setting">
          <code title={name}>{shortName(name)}</code>
          <TextInput label={name} value={conf[name] ?? ""} onChange={(text) => set(name, text.trim(), name)} />
          <Button icon="close" label={`Remove ${name}`} onClick={() => set(name, undefined)} />
        </div>
      ))}
      <form class="line-controls" onSubmit={add}>
        <TextInput
          class="input mono"
          label="Another setting, as name=value"
          placeholder="spark.sql.name=value"
          value={entry.value}
          onChange={(text) => {
            entry.value = text;
          }}
        />
        <Button type="submit" look="outline" disabled={!newName}>
          Add
        </Button>
      </form>
      <FieldError error={error} />
    </>
  );
}
