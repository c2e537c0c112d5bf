import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLab } from "../lab/lab.ts";
import { useQuery } from "../lab/useQuery.ts";
import { Button } from "../ui/Button.tsx";
import { Select } from "../ui/choices.tsx";
import { Notice } from "../ui/Notice.tsx";
import { MenuItem } from "../ui/Popover.tsx";
import { errorText } from "../ui/states.tsx";
import { useWords } from "../ui/words.ts";
import { useKeyGuess } from "./key-guess.ts";
import { areSameKeys, describeKeys, type Keys, keysOf, pairsOf } from "./keys.ts";

const LISTED = 4;
const RUNNERS_UP = 2;

interface KeyFinderProps {
  leftNames: string[];
  rightNames: string[];
  onKeys(keys: Keys): void;
}

/** The keys that the engine suggests, with their evidence, and a way to pair any two columns. */
export function KeyFinder({ leftNames, rightNames, onKeys }: KeyFinderProps): VNode {
  const t = useWords();
  const lab = useLab();
  const scenario = lab.scenario.value;
  const suggests = !lab.concealed.value;
  const { value, error, stale } = useQuery(
    (engine, options) => engine.suggestKeys(scenario, options),
    [scenario.left, scenario.right],
    { paused: !suggests },
  );
  const [left = leftNames[0] ?? "", setLeft] = useState<string>();
  const [right = rightNames[0] ?? "", setRight] = useState<string>();
  const current = keysOf(scenario.join);
  const options = (names: string[]) => names.map((name) => ({ value: name, label: name }));

  function add(): void {
    // The new pair takes the place of any that has one of its columns, or a column that is gone.
    const kept = pairsOf(current).filter(
      ([a, b]) => a !== left && b !== right && leftNames.includes(a) && rightNames.includes(b),
    );
    onKeys({ left: [...kept.map(([a]) => a), left], right: [...kept.map(([, b]) => b), right] });
  }

  return (
    <div class="stack key-finder">
      {suggests && <span class="eyebrow">{t("form.likelyKeys")}</span>}{" "}
      {suggests && stale && <p class="muted">{t("form.comparingColumns")}</p>}
      {!stale && error && <p role="alert">{errorText(error)}</p>}
      {!stale && value?.length === 0 && <p class="muted">{t("form.noLikelyKey")}</p>}
      {!stale && value && (
        <div>
          {value.slice(0, LISTED).map((suggestion) => (
            <MenuItem key={describeKeys(suggestion)} note={suggestion.evidence} onClick={() => onKeys(suggestion)}>
              <bdi>{describeKeys(suggestion)}</bdi>{" "}
              {areSameKeys(suggestion, current) && <span class="badge">{t("form.inUse")}</span>}
            </MenuItem>
          ))}
        </div>
      )}
      <span class="eyebrow">{t("form.pairColumns")}</span>
      <div class="pair-columns">
        <Select
          label={t("form.keyColumn", { side: "left" })}
          options={options(leftNames)}
          value={left}
          onChange={setLeft}
        />
        =
        <Select
          label={t("form.keyColumn", { side: "right" })}
          options={options(rightNames)}
          value={right}
          onChange={setRight}
        />
        <Button look="outline" data-closes disabled={!left || !right} onClick={add}>
          {t("form.addKey")}
        </Button>
      </div>
    </div>
  );
}

/** Says why the page has picked the keys, how sure it is, and what else they could be. */
export function GuessNotice({ onKeys }: Pick<KeyFinderProps, "onKeys">): VNode | null {
  const t = useWords();
  const guess = useKeyGuess();
  const current = keysOf(useLab().scenario.value.join);
  const notice = useRef<HTMLDivElement>(null);
  // Only the panel scrolls to it, and never the page.
  useLayoutEffect(() => {
    const panel = notice.current?.parentElement;
    if (panel) panel.scrollTop = panel.scrollHeight;
  }, [guess.value]);
  if (!guess.value?.suggestions.length || !areSameKeys(guess.value.keys, current)) return null;
  const { suggestions } = guess.value;
  const chosen = suggestions.find((suggestion) => areSameKeys(suggestion, current));
  const others = suggestions.filter((suggestion) => suggestion !== chosen).slice(0, RUNNERS_UP);
  const dismiss = (): void => {
    guess.value = undefined;
  };
  return (
    <div ref={notice} class="key-guess" role="status">
      <Notice
        tone={chosen?.sure ? "info" : "warning"}
        action={<Button icon="close" label={t("ui.dismiss")} onClick={dismiss} />}
      >
        <strong>{chosen?.sure ? t("form.sureKey") : t("form.guessedKey")}</strong> {chosen?.evidence}
        {others.length > 0 && (
          <div class="chips">
            <small>{t("form.orOn")}</small>
            {others.map((other) => (
              <Button key={describeKeys(other)} look="outline" title={other.evidence} onClick={() => onKeys(other)}>
                <bdi>{describeKeys(other)}</bdi>
              </Button>
            ))}
          </div>
        )}
      </Notice>
    </div>
  );
}
