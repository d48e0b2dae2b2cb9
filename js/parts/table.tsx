/** A list of rows. */

import type { ComponentChildren } from "preact";
import type { ListedRow, Listing } from "../messages";
import { useApp } from "../transport/context";
import { Button, classes, Scroll } from "./controls";

const PAGE = 10;

interface TableProps {
  listing: Listing;
  /** In place of the row's label. */
  label?(row: ListedRow, number: number): ComponentChildren;
  actions?(row: ListedRow): ComponentChildren;
  extra?(row: ListedRow, column: number): ComponentChildren;
}

export function Table({ listing, label, actions, extra }: TableProps) {
  if (!listing.total) return <p class="vsw-empty">No rows.</p>;
  const hasLabels = label || listing.rows.some((row) => row.label || row.details.length);
  return (
    <Scroll label="Rows" look="table">
      <table class={classes(listing.paired && "paired")}>
        <thead>
          <tr>
            <th>Row</th>
            {hasLabels && <th>Label</th>}
            {[...listing.extra, ...listing.columns].map((name, number) => (
              <th key={number}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {listing.rows.map((row, number) => (
            <tr key={row.position} data-see={row.position}>
              <th scope="row">{actions ? actions(row) : row.name}</th>
              {hasLabels && (
                <td>
                  {label ? label(row, number) : <b>{row.label}</b>}{" "}
                  <span class="vsw-muted">{row.details.join(" · ")}</span>
                </td>
              )}
              {row.extra.map((text, column) => (
                <td key={column}>
                  {text} {extra?.(row, column)}
                </td>
              ))}
              {row.cells.map(({ text, picture }, column) => (
                <td
                  key={column}
                  class={classes(
                    text === null && "missing",
                    (text?.length ?? 0) > (listing.paired ? 12 : 40) && "long",
                  )}
                >
                  {picture ? <img src={picture} alt={text ?? ""} /> : (text ?? "missing")}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroll>
  );
}

/** Opens a row on the card, or explains it. */
export function RowActions({ row, threshold }: { row: ListedRow; threshold?: number | null }) {
  const { store, screen, openTab, explain } = useApp();
  const open = async () => (await store.act("open", { position: row.position })) && openTab("Label");
  return (
    <>
      <Button look="link" title="Open it, to label it" onPress={open}>
        {row.name}
      </Button>
      {screen.is_owner && screen.answers > 0 && (
        <Button look="link" onPress={() => explain(row.position, threshold)}>
          Why?
        </Button>
      )}
    </>
  );
}

export function Pager({ listing, onMove }: { listing: Listing; onMove(first: number): void }) {
  const { first, total, rows } = listing;
  if (!total) return null;
  return (
    <span class="vsw-line vsw-pager">
      <span class="vsw-muted" role="status">
        {first + 1} to {first + rows.length} of {total.toLocaleString("en")}
      </span>
      <Button label="Previous page" disabled={!first} onPress={() => onMove(first - PAGE)}>
        ‹
      </Button>
      <Button label="Next page" disabled={first + rows.length >= total} onPress={() => onMove(first + PAGE)}>
        ›
      </Button>
    </span>
  );
}
