// Picks a character, such as an attack's target, with one click.

import type { Parameter, Sheet } from "harm-wasm";

import { asTitle, formatValue, withSpaces } from "../format.ts";
import { Paged } from "../paged.tsx";
import { withQuotes } from "../words.tsx";
import { isGauge } from "./fields.tsx";
import { gameView } from "./game.ts";
import { characterOption } from "./parameters.ts";
import { bySide } from "./roster.tsx";
import { characterTitle } from "./sheet.tsx";

interface Props {
  parameter: Parameter;
  inputName: string;
}

/** No one is picked at first, since whoever stood first would be struck by a slip. */
export function CharacterPicker({ parameter, inputName }: Props) {
  const sheets = gameView.value?.characters.map(({ sheet }) => sheet) ?? [];
  const radio = {
    type: "radio",
    name: inputName,
    required: parameter.required,
  } as const;
  return (
    <fieldset class="picker" title={withQuotes(parameter.about)}>
      <legend>{asTitle(parameter.name)}</legend>
      <Paged items={bySide(sheets)}>
        {([side, members]) => (
          <div class="chips" key={side}>
            <Paged items={members}>
              {(sheet) => (
                <label key={sheet.name}>
                  <input {...radio} value={characterOption(sheet.name)} />
                  {characterTitle(sheet)} <FirstGauge sheet={sheet} />
                </label>
              )}
            </Paged>
          </div>
        )}
      </Paged>
      {!parameter.required && (
        <div class="chips">
          <label>
            <input {...radio} value="" defaultChecked />(
            {withSpaces(parameter.default ?? "not given")})
          </label>
          <label>
            <input {...radio} value={characterOption(null)} />
            Nobody
          </label>
        </div>
      )}
    </fieldset>
  );
}

function FirstGauge({ sheet }: { sheet: Sheet }) {
  const gauge = sheet.fields.find(isGauge);
  if (!gauge) return null;
  return (
    <small aria-hidden="true">
      {formatValue(gauge.value)}/{gauge.max}
    </small>
  );
}
