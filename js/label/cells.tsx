/** A row's cells. Whatever they hold stays text. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Cell } from "../messages";
import { classes, Key } from "../parts/controls";
import { useApp } from "../transport/context";
import { highlighted } from "./matching";

/** By column, the text in pieces with their weights. They arrive just after the row. */
export const MarkedWords = createContext<Record<string, Array<[string, number]>>>({});

/** A text with the user's own words marked. The model's marks lie under those. */
function Words({ pieces }: { pieces: Array<[string, number]> }) {
  const { highlights } = useApp().screen;
  const weights = pieces.flatMap(([text, weight]) => Array<number>(text.length).fill(weight));
  let start = 0;
  return (
    <>
      {highlighted(pieces.map(([text]) => text).join(""), highlights).map(([text, side]) => {
        const parts = [];
        for (let from = 0, to = 1; from < text.length; to++) {
          const weight = weights[start + from] ?? 0;
          if (to < text.length && weights[start + to] === weight) continue;
          const part = text.slice(from, to);
          parts.push(weight ? <span class={classes(weight > 0 ? "sways-yes" : "sways-no")}>{part}</span> : part);
          from = to;
        }
        start += text.length;
        return side ? <mark class={classes(side)}>{parts}</mark> : parts;
      })}
    </>
  );
}

function Histogram({ heights, at }: { heights: number[]; at?: number }) {
  const outline = heights.map((height, number) => `V${100 - height}H${number + 1}`).join("");
  return (
    <svg class="vsw-histogram" viewBox={`0 0 ${heights.length} 100`} preserveAspectRatio="none" aria-hidden="true">
      <path d={`M0 100${outline}V100z`} />
      {at !== undefined && <rect x={at * (heights.length - 1)} width="1" height="100" />}
    </svg>
  );
}

/** One record's value, with what the other record lacks marked. */
function Side({ pieces }: { pieces: Array<[string, boolean]> }) {
  if (!pieces.length) return <span class="vsw-missing">missing</span>;
  return <span>{pieces.map(([text, differs]) => (differs ? <mark class="vsw-differs">{text}</mark> : text))}</span>;
}

function Value({ cell }: { cell: Cell }) {
  const { text, picture, chat, link, sides } = cell;
  const pieces = useContext(MarkedWords)[cell.name];
  if (sides)
    return (
      <>
        {sides.map((side, number) => (
          <Side key={number} pieces={side} />
        ))}
      </>
    );
  if (picture)
    return (
      <img src={picture} alt={`${cell.name}: ${text ?? "a picture"}`.slice(0, 120)} referrerpolicy="no-referrer" />
    );
  if (text === null) return <span class="vsw-missing">missing</span>;
  if (link) {
    return (
      <a href={text} target="_blank" rel="noopener noreferrer">
        {text}
      </a>
    );
  }
  if (!chat) return <Words pieces={pieces?.map(([piece]) => piece).join("") === text ? pieces : [[text, 0]]} />;
  return (
    <>
      {chat.map(([role, message], number) => (
        <span key={number} class="vsw-message">
          <b>{role}</b>
          <Words pieces={[[message, 0]]} />
        </span>
      ))}
    </>
  );
}

export interface Pointing {
  /** By column. */
  letters: Record<string, string>;
  pointed: string[];
  cursor?: string;
  onPoint(column: string, joined: boolean): void;
}

interface CellsProps {
  cells: Cell[];
  pointing?: Pointing;
  /** What the cells must have been seen for. */
  see?: string;
}

export function Cells({ cells, pointing, see }: CellsProps) {
  return (
    <div class={classes("cells", cells.some((cell) => cell.picture) && "with-picture")}>
      {cells.map((cell) => {
        const { name, letters, histogram, modelled } = cell;
        const canPoint = pointing && modelled;
        const content = (
          <>
            <span class="vsw-name">
              {cell.heading ?? name}{" "}
              {canPoint && pointing.letters[name] && <Key name={(pointing.letters[name] as string).toUpperCase()} />}
            </span>
            <span class="vsw-value">
              <span class="vsw-text">
                <Value cell={cell} />
              </span>
              {histogram && <Histogram heights={histogram} at={cell.at} />}
            </span>
          </>
        );
        const width = letters && Math.max(letters + (histogram ? 7 : 1), Math.min(name.length, 24) + 3);
        const shared = {
          class: classes(
            "cell",
            !letters && (cell.picture ? "picture" : "wide"),
            cell.sides && "compared",
            !modelled && "unread",
            pointing?.cursor === name && "cursor",
          ),
          style: width ? { flexBasis: `calc(${width}ch + 14px)` } : undefined,
          title: cell.rank,
          "data-column": name,
          "data-see": see && `${see} ${name}`,
        };
        if (!canPoint) {
          return (
            <div key={name} {...shared}>
              {content}
            </div>
          );
        }
        const point = (event: MouseEvent) =>
          getSelection()?.isCollapsed !== false || event.shiftKey ? pointing.onPoint(name, event.shiftKey) : null;
        return (
          <button key={name} {...shared} type="button" aria-pressed={pointing.pointed.includes(name)} onClick={point}>
            {content}
          </button>
        );
      })}
    </div>
  );
}
