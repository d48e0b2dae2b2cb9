/** A list of rows. */

import type { ComponentChildren } from "preact";
import type { ListedRow, Listing } from "../messages";
import { useApp } from "../transport/context";
import { Button, classes, Scroll } from "./controls";

const PAGE = 10;

interface TableProps {
  listing: Listing;
  /** In place of the row's label. Such a list is for labeling, so its rows do not open and its texts are not cut. */
  label?(row: ListedRow, number: number): ComponentChildren;
  extra?(row: ListedRow, column: number): ComponentChildren;
  /** The one that "Why?" explains a row by. */
  threshold?: number | null;
}

export function Table({ listing: { rows, columns, extra: headings }, label, extra, threshold }: TableProps) {
  const { screen, actForCard, explain } = useApp();
  if (!rows.length) return <p class="vsw-empty">There are no such rows.</p>;
  const hasLabels = label || rows.some((row) => row.label || row.details.length);
  const isEmpty = headings.map((_, column) => rows.every((row) => !row.extra[column]));
  const isLong = columns.map((_, column) => rows.some((row) => (row.cells[column]?.text?.length ?? 0) > 60));
  const opener = ({ name, position }: ListedRow) => (
    <>
      <Button look="link" title="Open it, to label it" onPress={() => actForCard("open", { position })}>
        {name}
      </Button>
      {screen.is_owner && screen.answers > 0 && (
        <Button look="link" onPress={() => explain(position, threshold)}>
          Why?
        </Button>
      )}
    </>
  );
  return (
    <Scroll label="Rows" look="table">
      <table>
        <thead>
          <tr>
            <th>Row</th>
            {hasLabels && <th>Label</th>}
            {[...headings, ...columns].map((name, number) => !isEmpty[number] && <th key={number}>{name}</th>)}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, number) => (
            <tr key={row.position} data-see={row.position}>
              <th scope="row">{label ? row.name : opener(row)}</th>
              {hasLabels && (
                <td>
                  <div class="vsw-said">
                    {label ? label(row, number) : <b>{row.label}</b>}{" "}
                    {row.details.map((detail) => (
                      <span key={detail} class="vsw-muted vsw-detail">
                        {detail}
                      </span>
                    ))}
                  </div>
                </td>
              )}
              {row.extra.map(
                (text, column) =>
                  !isEmpty[column] && (
                    <td key={column}>
                      <div class="vsw-said">
                        {text} {extra?.(row, column)}
                      </div>
                    </td>
                  ),
              )}
              {row.cells.map(({ text, picture }, column) => (
                <td key={column} class={classes(text === null && "missing", isLong[column] && "long")}>
                  {picture ? <img src={picture} alt={text ?? ""} /> : <div title={text ?? ""}>{text ?? "missing"}</div>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroll>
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
