// One chart, with its figures as a table and its picture as a file.

import {
  BarController,
  BarElement,
  CategoryScale,
  Chart as Drawing,
  type ChartConfiguration,
  type ChartDataset,
  Filler,
  Legend,
  LineController,
  LineElement,
  LinearScale,
  PointElement,
  Title,
  Tooltip,
} from "chart.js";
import { useLayoutEffect, useRef } from "preact/hooks";

import { isDark } from "../theme.ts";
import { percent } from "../words.ts";
import { download } from "../work/files.ts";
import type { Series } from "./series.ts";

Drawing.register(
  BarController,
  BarElement,
  LineController,
  LineElement,
  PointElement,
  CategoryScale,
  LinearScale,
);
Drawing.register(Filler, Legend, Title, Tooltip);
Drawing.defaults.font.family = "system-ui, sans-serif";

type Kind = Series["kind"];

function configure(
  series: Series,
  { titled }: { titled: boolean },
): ChartConfiguration<Kind> {
  const style = getComputedStyle(document.documentElement);
  const [blood, steel, ink, faint, rule, card] = [
    "blood",
    "steel",
    "ink",
    "faint",
    "rule",
    "card",
  ].map((name) => style.getPropertyValue(`--${name}`)) as [
    string,
    string,
    string,
    string,
    string,
    string,
  ];
  const isLine = series.kind === "line";
  const shape = {
    borderWidth: 2,
    maxBarThickness: 56,
    pointRadius: series.labels.length > 30 ? 0 : 4,
    clip: false as const,
  };
  const datasets: ChartDataset<Kind>[] = [
    {
      ...shape,
      label: "Now",
      data: series.now,
      borderColor: blood,
      pointBackgroundColor: blood,
      fill: isLine,
      backgroundColor: isLine ? `${blood}22` : blood,
    },
  ];
  // Hollow and dashed, so that it does not rest on colour.
  const before = {
    label: "Baseline",
    borderColor: steel,
    backgroundColor: card,
    borderDash: [6, 4],
    pointStyle: "rect",
  };
  if (series.before)
    datasets.unshift({ ...shape, ...before, data: series.before });
  return {
    type: series.kind,
    data: { labels: series.labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      color: ink,
      layout: { padding: titled ? 16 : { top: 6, right: 6 } },
      interaction: { mode: "index", intersect: false },
      scales: {
        x: {
          title: { display: isLine, text: series.across, color: faint },
          ticks: { color: faint, maxRotation: 40, autoSkipPadding: 12 },
          grid: { display: false },
          border: { color: faint },
        },
        y: {
          min: 0,
          max: isLine ? 1 : undefined,
          ticks: {
            color: faint,
            maxTicksLimit: 6,
            format: {
              style: "percent",
              minimumFractionDigits: 0,
              maximumFractionDigits: 2,
            },
          },
          grid: { color: rule },
          border: { display: false },
        },
      },
      plugins: {
        title: {
          display: titled,
          text: series.title,
          color: ink,
          font: { size: 16 },
        },
        legend: {
          display: Boolean(series.before),
          align: "end",
          labels: { boxWidth: 22, boxHeight: 10 },
        },
        tooltip: {
          callbacks: {
            label: ({ dataset, raw }) =>
              `${dataset.label ?? ""}: ${percent(Number(raw))}`,
          },
        },
      },
    },
  };
}

/** Drawn afresh at one size, with its title and on its own ground, to stand alone in a post or a book. */
function downloadPicture(series: Series) {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: 800,
    height: 450,
  });
  const { options, ...rest } = configure(series, { titled: true });
  const drawing = new Drawing(canvas, {
    ...rest,
    options: { ...options, responsive: false, devicePixelRatio: 2 },
  });
  drawing.ctx.globalCompositeOperation = "destination-over";
  drawing.ctx.fillStyle = getComputedStyle(
    document.documentElement,
  ).getPropertyValue("--card");
  drawing.ctx.fillRect(0, 0, canvas.width, canvas.height);
  canvas.toBlob((picture) => {
    if (picture)
      download(
        `${series.title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")}.png`,
        picture,
      );
    drawing.destroy();
  });
}

export function Chart({ series }: { series: Series }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const drawing = useRef<Drawing<Kind> | undefined>(undefined);
  useLayoutEffect(() => {
    const configured = configure(series, { titled: false });
    if (drawing.current) {
      Object.assign(drawing.current, {
        data: configured.data,
        options: configured.options,
      }).update();
    } else if (canvas.current) {
      drawing.current = new Drawing(canvas.current, configured);
    }
  }, [series, isDark.value]);
  useLayoutEffect(() => () => drawing.current?.destroy(), []);
  return (
    <figure class={series.kind === "line" ? "chart card curve" : "chart card"}>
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
      <div class="plot">
        <canvas
          ref={canvas}
          role="img"
          aria-label={`Chart: ${series.title}. Its figures follow.`}
        />
      </div>
      <details>
        <summary>Figures</summary>
        <table>
          <thead>
            <tr>
              <th>{series.across}</th>
              {series.before && <th>Baseline</th>}
              <th>{series.before ? "Now" : "Chance"}</th>
            </tr>
          </thead>
          <tbody>
            {series.labels.map((label, at) => (
              <tr>
                <th scope="row">{label}</th>
                {series.before && <td>{percent(series.before[at] ?? 0)}</td>}
                <td>{percent(series.now[at] ?? 0)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </figure>
  );
}
