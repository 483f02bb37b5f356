/** Returns one entry for each number of `parameters`, with the entries of a list labelled as in `rates[0]`. */
export function flattenParameters<Value>(
  parameters: Readonly<Record<string, Value | readonly Value[]>>,
): Record<string, Value> {
  return Object.fromEntries(
    Object.entries(parameters).flatMap(([name, value]) =>
      Array.isArray(value) ? value.map((entry, index) => [`${name}[${index}]`, entry]) : [[name, value]],
    ),
  );
}
