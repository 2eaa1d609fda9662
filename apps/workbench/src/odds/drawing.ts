// Draws a series with Chart.js, in the page's colours: on the page, or as a picture to download.

import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  type ChartDataset,
  type ChartOptions,
  Filler,
  Legend,
  LineController,
  LineElement,
  LinearScale,
  PointElement,
  Title,
  Tooltip,
} from "chart.js";

import { downloadBlob } from "../download.ts";
import { formatAmount } from "./headline.ts";
import type { Series } from "./series.ts";

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  Filler,
  Legend,
  LineController,
  LineElement,
  LinearScale,
  PointElement,
  Title,
  Tooltip,
);
Chart.defaults.font.family = "system-ui, sans-serif";

type Kind = Series["kind"];
export type Drawing = Chart<Kind>;

const PICTURE_WIDTH = 800;
const PICTURE_HEIGHT = 450;

/** Past this many, a line's points would run together. */
const MAX_MARKED_POINTS = 30;

/** The opacity under a line, as two more hex digits of its colour. */
const FILL_ALPHA = "22";

export function draw(canvas: HTMLCanvasElement, series: Series): Drawing {
  return new Chart(canvas, configuration(series, chartOptions(series)));
}

export function redraw(drawing: Drawing, series: Series): void {
  drawing.data = chartData(series);
  drawing.options = chartOptions(series);
  drawing.update();
}

/** Drawn afresh at one size, with its title and a background, to stand alone in a post or a book. */
export function downloadPicture(series: Series): void {
  const canvas = document.createElement("canvas");
  canvas.width = PICTURE_WIDTH;
  canvas.height = PICTURE_HEIGHT;
  const drawing = new Chart(
    canvas,
    configuration(series, pictureOptions(series)),
  );

  drawing.ctx.globalCompositeOperation = "destination-over";
  drawing.ctx.fillStyle = themeColour("card");
  drawing.ctx.fillRect(0, 0, canvas.width, canvas.height);

  const stem = series.title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  canvas.toBlob((picture) => {
    if (picture) downloadBlob(`${stem}.png`, picture);
    drawing.destroy();
  });
}

function configuration(
  series: Series,
  options: ChartOptions<Kind>,
): ChartConfiguration<Kind> {
  return { type: series.kind, data: chartData(series), options };
}

function chartData(series: Series): ChartConfiguration<Kind>["data"] {
  const isLine = series.kind === "line";
  const shape = {
    borderWidth: 2,
    maxBarThickness: 56,
    pointRadius: series.labels.length > MAX_MARKED_POINTS ? 0 : 4,
    clip: false as const,
  };

  const datasets: ChartDataset<Kind>[] = [];
  if (series.before) {
    // Hollow and dashed, so that telling the two apart does not rest on colour.
    datasets.push({
      ...shape,
      label: "Baseline",
      data: series.before,
      borderColor: themeColour("steel"),
      backgroundColor: themeColour("card"),
      borderDash: [6, 4],
      pointStyle: "rect",
    });
  }
  const colour = themeColour("blood");
  datasets.push({
    ...shape,
    label: "Now",
    data: series.now,
    borderColor: colour,
    pointBackgroundColor: colour,
    fill: isLine,
    backgroundColor: isLine ? colour + FILL_ALPHA : colour,
  });
  return { labels: series.labels, datasets };
}

function chartOptions(series: Series): ChartOptions<Kind> {
  return {
    animation: false,
    maintainAspectRatio: false,
    color: themeColour("ink"),
    layout: { padding: { top: 6, right: 6 } },
    interaction: { mode: "index", intersect: false },
    scales: axes(series),
    plugins: {
      legend: {
        display: Boolean(series.before),
        align: "end",
        labels: { boxWidth: 22, boxHeight: 10 },
      },
      tooltip: {
        callbacks: {
          label: ({ dataset, raw }) =>
            `${dataset.label ?? ""}: ${raw === null ? "none" : formatAmount(series.unit, Number(raw))}`,
        },
      },
    },
  };
}

function pictureOptions(series: Series): ChartOptions<Kind> {
  const options = chartOptions(series);
  const title = {
    display: true,
    text: series.title,
    color: themeColour("ink"),
    font: { size: 16 },
  };
  return {
    ...options,
    responsive: false,
    devicePixelRatio: 2,
    layout: { padding: 16 },
    plugins: { ...options.plugins, title },
  };
}

function axes(series: Series): ChartOptions<Kind>["scales"] {
  const isLine = series.kind === "line";
  const faint = themeColour("faint");
  return {
    x: {
      title: { display: isLine, text: series.axis, color: faint },
      ticks: { color: faint, maxRotation: 40, autoSkipPadding: 12 },
      grid: { display: false },
      border: { color: faint },
    },
    y: {
      beginAtZero: true,
      max: isLine && series.unit === "chance" ? 1 : undefined,
      ticks: {
        color: faint,
        maxTicksLimit: 6,
        // With no noughts that say nothing: "20%", and not "20.00%".
        callback: (amount) =>
          formatAmount(series.unit, Number(amount)).replace(
            /\.00|(?<=\.\d)0/,
            "",
          ),
      },
      grid: { color: themeColour("rule") },
      border: { display: false },
    },
  };
}

/** One of the colours in theme.css, as the present theme has it. */
function themeColour(name: string): string {
  const style = getComputedStyle(document.documentElement);
  return style.getPropertyValue(`--${name}`);
}
