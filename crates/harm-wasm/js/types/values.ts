// The values that rules work with.

/**
 * What a {@link Value} is made of. Only a ruleset with a `Character` in it can also give `null`, for nobody.
 * A program that plays those adds it here with `import "harm-wasm/nobody"`, and other programs need not test for it.
 */
export interface PlainValues {
  number: number;
  flag: boolean;
  text: string;
}

/** A whole number, a flag, text, the name of an option or of a character, a length of time such as `"1h30min"`, dice such as `"1d8+3"`, or a list. */
export type Value = PlainValues[keyof PlainValues] | Value[];

/** Values by name, such as an event's arguments. */
export type Named = Record<string, Value>;

/** One character for good, whereas a name means whoever has it now. A `Character` is one of these. */
export interface Reference {
  readonly id: number;
  /** If it is given, it must be that character's. */
  readonly name?: string;
}

/** A value that is handed in. Where a character is wanted, it may be a reference, or `null` for nobody. */
export type Given = Value | Reference | null | Given[];

/** A whole number of up to 64 bits. */
export type Seed = number | bigint | string;
