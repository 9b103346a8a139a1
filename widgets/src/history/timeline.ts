/** The versions on a rail, each with its gain drawn on one scale. */
import "./timeline.css";
import { h, svg } from "../shared/dom";
import { change, metricName } from "../shared/figures";
import { note } from "../shared/parts";
import { type History, type Version, verdict } from "./state";

const WIDTH = 64;

function plot({ gain, low, high, predicted }: Version, reach: number): SVGElement {
  const x = (figure: number) => WIDTH / 2 + (figure / reach) * (WIDTH / 2 - 4);
  const known = gain !== null && low !== null && high !== null;
  return svg(
    "svg",
    { class: "dc-history-plot", viewBox: `0 0 ${WIDTH} 16`, "aria-hidden": true },
    svg("path", { class: "dc-history-zero", d: `M${WIDTH / 2} 0v16` }),
    known && svg("path", { d: `M${x(low)} 8H${x(high)}` }),
    known && svg("circle", { cx: x(gain), cy: 8, r: 2.5 }),
    predicted !== null &&
      svg("path", { class: "dc-history-predicted", d: `M${x(predicted)} 3.5l4 4.5-4 4.5-4-4.5z` }),
  );
}

function remarks({ version, parents, branch, current, predicted }: Version): string {
  const forks = parents.length > 1 || parents.some((parent) => parent !== version - 1);
  const parts = [
    branch !== "main" && branch,
    forks && `from ${parents.join(" and ")}`,
    predicted !== null && `predicted ${change(predicted)}`,
    current && "current",
  ];
  return parts.filter(Boolean).join(" · ");
}

export function lines(
  { versions, line }: History,
  attributes: (version: Version) => Parameters<typeof h>[1],
): HTMLElement[] {
  const figures = versions.flatMap((v) => [v.low, v.high, v.predicted]);
  const reach = Math.max(...figures.map((figure) => Math.abs(figure ?? 0))) || 1;
  return versions.map((version) => {
    const { gain, predicted, what, current } = version;
    const own = {
      class: "dc-history-line",
      "data-verdict": verdict(version),
      "data-aside": !line.includes(version.version),
      "aria-current": current,
    };
    return h(
      "div",
      { ...own, ...attributes(version) },
      h("span", { class: "dc-history-dot" }, `${version.version}`),
      h("div", { class: "dc-grow" }, h("span", { title: what }, what), note(remarks(version))),
      (gain ?? predicted) !== null && plot(version, reach),
      h("span", { class: "dc-history-gain" }, gain !== null && change(gain)),
    );
  });
}

export function legend({ versions, count }: History): HTMLElement {
  const metric = versions.find((version) => version.gain !== null)?.metric;
  const drawn = "Lines are 95% intervals, and diamonds predictions. ";
  return note(
    metric && `Gains in ${metricName(metric)} on held-out rows. `,
    metric && h("span", { class: "dc-history-key" }, drawn),
    count > versions.length && `The latest ${versions.length} of ${count} versions.`,
  );
}
