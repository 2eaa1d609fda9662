// One chart, with its figures as a table and its picture as a download.

import { clsx } from "clsx";
import { useLayoutEffect, useRef } from "preact/hooks";

import { isDark } from "../theme.ts";
import { type Drawing, downloadPicture, draw, redraw } from "./drawing.ts";
import { formatAmount } from "./headline.ts";
import type { Series } from "./series.ts";

export function Chart({ series }: { series: Series }) {
  return (
    <figure class={clsx("chart card", series.kind === "line" && "curve")}>
      <figcaption>
        <h3>{series.title}</h3>
        <button
          class="quiet"
          aria-label={`Download PNG: ${series.title}`}
          onClick={() => downloadPicture(series)}
        >
          ↓ PNG
        </button>
      </figcaption>
      <Plot series={series} />
      <details>
        <summary>Figures</summary>
        <Table series={series} />
      </details>
    </figure>
  );
}

function Plot({ series }: { series: Series }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const drawing = useRef<Drawing | undefined>(undefined);

  // A canvas does not follow the style sheet, so a new theme must redraw it too.
  useLayoutEffect(() => {
    if (drawing.current) {
      redraw(drawing.current, series);
    } else if (canvas.current) {
      drawing.current = draw(canvas.current, series);
    }
  }, [series, isDark.value]);

  useLayoutEffect(() => {
    return () => drawing.current?.destroy();
  }, []);

  return (
    <div class="plot">
      <canvas
        ref={canvas}
        role="img"
        aria-label={`Chart: ${series.title}. Its figures follow.`}
      />
    </div>
  );
}

function Table({ series }: { series: Series }) {
  const { axis, unit, labels, now, before } = series;
  const cell = (figure: number | null | undefined) =>
    typeof figure === "number" ? formatAmount(unit, figure) : "none";
  const heading = unit === "chance" ? "Chance" : "Mean";
  return (
    <table>
      <thead>
        <tr>
          <th>{axis}</th>
          {before && <th>Baseline</th>}
          <th>{before ? "Now" : heading}</th>
        </tr>
      </thead>
      <tbody>
        {labels.map((label, row) => (
          <tr>
            <th scope="row">{label}</th>
            {before && <td>{cell(before[row])}</td>}
            <td>{cell(now[row])}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
