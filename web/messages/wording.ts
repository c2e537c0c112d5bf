/** Turns a message into text. */
import { IntlMessageFormat } from "intl-messageformat";
import { isolate, markTerms, mayTurn } from "./bidi.ts";
import type { Language } from "./languages.ts";
import { type Argument, isMessage, type Message, phraseOf } from "./message.ts";

export interface Catalogue extends Pick<Language, "locale"> {
  /** Without one, the text holds no marks of direction. */
  direction?: Language["direction"];
  /** ICU MessageFormat, by id. */
  patterns: Record<string, string>;
}

type Elements = ReturnType<IntlMessageFormat["getAst"]>;

const LITERAL = 0;
const PLACEHOLDER = 1;

/** Without it, a type such as array<int> would be markup. */
const NO_MARKUP = { ignoreTag: true };

const COMMAS: Intl.ListFormatOptions = { type: "conjunction", style: "narrow" };

/** The messages that the platform words, from their `items`. */
const LISTS = new Map<string, Intl.ListFormatOptions>([
  ["and", { type: "conjunction" }],
  ["or", { type: "disjunction" }],
  ["commas", COMMAS],
]);

/** A `select` needs the bare value, and a placeholder the isolated one, so that goes by a second name. */
const shownName = (name: string): string => `${name} shown`;

const isElement = (value: unknown): boolean => typeof value === "object" && value !== null && "props" in value;

export class Wording {
  private readonly formats = new Map<string, IntlMessageFormat>();
  private readonly lists = new Map<Intl.ListFormatOptions, Intl.ListFormat>();

  /** `fallback` words what the catalogue leaves out, such as Spark's own errors. */
  constructor(
    private readonly catalogue: Catalogue,
    private readonly fallback?: Wording,
  ) {}

  word({ $message: id, args }: Message): string {
    const list = LISTS.get(id);
    return list ? this.list(args.items as Argument[], list) : String(this.parts(id, args));
  }

  /** Words a message whose arguments may be elements, which come back in their places. */
  parts(id: string, args: Record<string, unknown>): unknown {
    if (this.fallback && !(id in this.catalogue.patterns)) return this.fallback.parts(id, args);
    const values = Object.entries(args).flatMap(([name, value]) => [
      [name, typeof value === "boolean" ? String(value) : value],
      [shownName(name), isElement(value) ? value : this.show(value as Argument)],
    ]);
    return this.format(id).format(Object.fromEntries(values));
  }

  /** Words a message, or what an error has to say. Text stays as it is. */
  of(said: unknown): string {
    const phrase = said && isMessage(said) ? said : phraseOf(said);
    return typeof phrase === "string" ? phrase : this.word(phrase);
  }

  /** Words each message in a reply. It works in place, which is several times as fast on rows as a reviver. */
  within<T>(value: T, worded = new Map<string, string>()): T {
    if (typeof value !== "object" || value === null) return value;
    if (isMessage(value)) {
      // Most rows of a table have the same to say.
      const key = JSON.stringify(value);
      if (!worded.has(key)) worded.set(key, this.word(value));
      return worded.get(key) as T;
    }
    const holder = value as Record<string | number, unknown>;
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value))
      holder[key] = this.within(holder[key], worded);
    return value;
  }

  /** Marks the English terms in text of this language that is no message, such as a lesson. */
  marked(text: string): string {
    return this.catalogue.direction === "rtl" ? markTerms(text) : text;
  }

  /** Another message is in the sentence's own language, so only values are isolated. */
  private show(argument: Argument): string {
    if (Array.isArray(argument)) return this.list(argument, COMMAS);
    if (typeof argument === "object" && argument !== null) return this.word(argument);
    const text = String(argument ?? "");
    const { direction } = this.catalogue;
    const mayScramble = direction === "rtl" ? !/^\d*$/.test(text) : direction === "ltr" && mayTurn(text);
    return mayScramble ? isolate(text) : text;
  }

  private list(items: Argument[], options: Intl.ListFormatOptions): string {
    const format = this.lists.get(options) ?? new Intl.ListFormat(this.catalogue.locale, options);
    this.lists.set(options, format);
    return format.format(items.map((item) => this.show(item)));
  }

  private format(id: string): IntlMessageFormat {
    const { locale, patterns } = this.catalogue;
    let format = this.formats.get(id);
    if (!format) {
      const elements = new IntlMessageFormat(patterns[id] ?? id, locale, {}, NO_MARKUP).getAst();
      this.prepare(elements);
      format = new IntlMessageFormat(elements, locale);
      // A part that is fetched late may yet bring it.
      if (id in patterns) this.formats.set(id, format);
    }
    return format;
  }

  private prepare(elements: Elements): void {
    for (const element of elements) {
      if (element.type === LITERAL) element.value = this.marked(element.value);
      else if (element.type === PLACEHOLDER) element.value = shownName(element.value);
      else if ("options" in element) for (const { value } of Object.values(element.options)) this.prepare(value);
    }
  }
}
