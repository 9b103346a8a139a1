/** How figures read, in every view. */

/** Three significant digits. */
export const figure = (value: number): string =>
  value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

/** A metric's value, in the decimals of its gain unless those would hide it. */
export function scoreText(value: number | null): string {
  if (value === null) return "–";
  const size = Math.abs(value);
  const usual = size === 0 || (size >= 0.01 && size < 10);
  return (usual ? value.toFixed(3) : figure(value)).replace("-", "−");
}

export const metricName = (metric: string) => metric.replaceAll("_", " ");

/** A change with its sign, unless it rounds to nothing. */
export function signed(value: number, format: (size: number) => string): string {
  const size = format(Math.abs(value));
  return /[1-9]/.test(size) ? `${value < 0 ? "−" : "+"}${size}` : size;
}

/** A gain in a metric. */
export const change = (value: number | null): string =>
  value === null ? "–" : signed(value, (size) => (size < 10 ? size.toFixed(3) : figure(size)));

/** A gain's interval, if it has one. */
export const span = ({ low, high }: Record<"low" | "high", number | null>): string =>
  low === null || high === null ? "" : `${change(low)} to ${change(high)}`;

/** A share that is never rounded to none or all. */
export function percent(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share < 1 && share > 0.999) return ">99.9%";
  const digits = share < 0.1 || share > 0.99 ? 1 : 0;
  return `${Number((100 * share).toFixed(digits))}%`;
}
