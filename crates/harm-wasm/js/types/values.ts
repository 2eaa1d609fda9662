// The values that rules work with.

/** A whole number, a flag, text, the name of an option, a length of time such as `"1h30min"`, dice such as `"1d8+3"`, or a list. */
export type Value = number | boolean | string | Value[];

/** Values by name, such as an event's arguments. */
export type Named = Record<string, Value>;

/** A whole number of up to 64 bits. */
export type Seed = number | bigint | string;
