/** The engine's messages in English, in ICU MessageFormat. Each file is an area of the engine. */
import api from "./en/api.json";
import data from "./en/data.json";
import io from "./en/io.json";
import reader from "./en/reader.json";
import type { Catalogue } from "./wording.ts";

export const english: Catalogue = {
  locale: "en",
  patterns: {
    ...api,
    ...data,
    ...io,
    ...reader,
  },
};
