const shapes = {
  check: "M4.5 10.5l3.5 3.5 7.5-8",
  cross: "M5.5 5.5l9 9m0-9l-9 9",
  pause: "M7.5 5.5v9m5-9v9",
  question: "M7 7.5a3 3 0 1 1 4.3 2.7c-.9.5-1.3 1-1.3 2M10 15.2v.1",
  alert: "M10 3l7.5 13.5h-15zM10 8.5v3.2M10 14.2v.1",
  bolt: "M11 2.5L4.5 11H10l-1 6.5L15.5 9H10z",
  clock: "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15zM10 6v4l2.8 1.8",
  next: "M4 10h12m-4.5-4.5L16 10l-4.5 4.5",
  back: "M16 10H4m4.5-4.5L4 10l4.5 4.5",
  down: "M10 3v10m-4-4l4 4 4-4M4 16.5h12",
  up: "M10 13.5v-10m-4 4l4-4 4 4M4 16.5h12",
  plus: "M10 4.5v11M4.5 10h11",
  again: "M16.5 10a6.5 6.5 0 1 1-2-4.7M15 2.5V6h-3.5",
  out: "M8 4.5H4.5v11h11V12M11.5 4h4.5v4.5M16 4l-7 7",
  pen: "M3.5 16.5l.8-3.6 9.2-9.2 2.8 2.8-9.2 9.2zM11.5 5.7l2.8 2.8",
  lock: "M4.5 9h11v8h-11zM7 9V6a3 3 0 0 1 6 0v3",
  table: "M3 4h14v12H3zM3 8h14M8 8v8",
  shop: "M3 8l1.2-4.5h11.6L17 8zM4.5 8v8.5h11V8M8.5 16.5V12h3v4.5",
};

export type IconName = keyof typeof shapes;

/** A decorative icon, hidden from screen readers. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={shapes[name]} />
    </svg>
  );
}
