import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";

/** Put this in a `Card`, and give it a plain `thead` and `tbody`. A table that is too wide scrolls sideways. */
export function Table({ label, className, ...props }: { label: string } & ComponentProps<"table">): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} {...props} className={clsx("w-full border-collapse text-left", className)} />
    </div>
  );
}

export function Tr({ selected, className, ...props }: { selected?: boolean } & ComponentProps<"tr">): ReactNode {
  return <tr {...props} className={clsx("border-t", selected ? "bg-accent-soft" : "hover:bg-subtle", className)} />;
}

interface CellStyle {
  numeric?: boolean;
  /** Hides the column on a phone. */
  wide?: boolean;
  /** The rows are in this column's order, so a phone shows it even if it is `wide`. Give it to the cells too. */
  sorted?: "ascending" | "descending" | false;
  /** Gives the column the spare width, and cuts off text that does not fit. */
  grow?: boolean;
}

function cellClass({ numeric, wide, sorted, grow }: CellStyle): string {
  return clsx(
    "px-3 first:pl-4 last:pr-4 max-md:not-first:pl-1",
    numeric && "whitespace-nowrap text-right tabular-nums",
    wide && !sorted && "max-md:hidden",
    grow && "w-full max-w-0 truncate",
  );
}

export function Th({ numeric, wide, sorted, grow, className, ...props }: CellStyle & ComponentProps<"th">): ReactNode {
  const look = cellClass({ numeric, wide, sorted, grow });
  return (
    <th
      scope="col"
      aria-sort={sorted || undefined}
      {...props}
      className={clsx(look, "h-8 whitespace-nowrap font-medium text-muted text-xs aria-[sort]:text-ink", className)}
    />
  );
}

export function Td({ numeric, wide, sorted, grow, className, ...props }: CellStyle & ComponentProps<"td">): ReactNode {
  return (
    <td
      {...props}
      className={clsx(cellClass({ numeric, wide, sorted, grow }), "h-9.5 py-1.5 touch:h-11.5", className)}
    />
  );
}

/**
 * Put these classes on the one link or button in a `relative` row. The whole row then takes its clicks and shows its
 * focus.
 */
export const ROW_TARGET =
  "min-h-0 scroll-my-24 outline-none after:absolute after:inset-0 focus-visible:after:rounded-md " +
  "focus-visible:after:outline-2 focus-visible:after:outline-accent focus-visible:after:-outline-offset-2";
