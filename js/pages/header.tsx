/** Beside the tabs: the figures, the job's menu and the keys. */

import type { Summary } from "../messages";
import { Button, count, Help, Popover, Problem } from "../parts/controls";
import { NoticeLine } from "../parts/offers";
import { useApp, useRead } from "../transport/context";
import { useWriting } from "./files";

const KEYS: Record<string, string[][]> = {
  toggles: [
    ["Y, N", "Yes, no"],
    ["A cell's letter", "Point at it as the reason; with Shift, together with the one before"],
    ["← →, Space, T", "Move between cells, point, and say that they decide only together"],
    ["1 to 9, 0", "Flip a question; with Shift, call it unsure"],
    ["Enter", "Submit the toggles as they stand"],
  ],
  choices: [
    ["1 to 9, 0", "Choose; with Shift, rule out"],
    ["↑ ↓, Enter", "Move the mark, and accept it"],
    ["Letters", "Narrow a long list. Skip and undo are then → and ←"],
    ["+, -", "A new name; unsure"],
  ],
  all: [
    ["S, U, R", "Skip, undo, redo"],
    ["D, L", "A different row, a likely one"],
    ["W", "Write a note"],
    ["Page Up, Page Down", "Scroll a long row"],
  ],
};

function JobMenu({ close }: { close(): void }) {
  const { store } = useApp();
  const { value = [] } = useRead("menu", {});
  const { write, error } = useWriting();
  const upload = async ({ files }: HTMLInputElement) => {
    const text = await files?.[0]?.text();
    close();
    if (text) await store.act("upload journal", { text });
  };
  return (
    <div class="vsw-stack">
      {value.map((notice) => (
        <NoticeLine key={notice.text} notice={notice} look="entry" onTaken={close} />
      ))}
      <div class="vsw-line vsw-entry">
        <Button onPress={() => write({ what: "journal", name: "labels.jsonl", to: "browser", threshold: null })}>
          Download the answers
        </Button>
        <label>
          Add answers from a download <input type="file" onChange={(event) => upload(event.currentTarget)} />
        </label>
      </div>
      <Problem text={error} />
    </div>
  );
}

export function Header({ summary, unsaved }: { summary?: Summary; unsaved: boolean }) {
  const { screen, openTab } = useApp();
  const saving = unsaved ? "Last answer not saved" : screen.is_saved ? "Saved" : "In memory only";
  return (
    <>
      <span class="vsw-line vsw-figures">
        <b class="vsw-answers">{count(screen.answers, "answer")}</b>
        {summary?.measures.map(({ name, text, help }) => (
          <span key={name} class="vsw-unbroken">
            {name === "score" || !/\d/.test(text) ? `${name} ${text}` : `${text} ${name}`}{" "}
            <Help about={name} text={help} />
          </span>
        ))}
      </span>
      {screen.limits && (
        <Popover text="Limited ▾" look="quiet">
          {(close) => (
            <>
              <p>Only these rows are asked and matched, also by the rule and the saved model:</p>
              <pre>{screen.limits}</pre>
              {screen.is_owner && <Button onPress={() => [close(), openTab("Set-up")]}>Change</Button>}
            </>
          )}
        </Popover>
      )}
      {screen.own_rule && screen.is_owner && (
        <Popover text="Own rule ▾" look="quiet">
          {() => (
            <>
              <p>The results follow your own rule. The figures and the plots are the model's.</p>
              <pre>{screen.own_rule}</pre>
            </>
          )}
        </Popover>
      )}
      {screen.is_owner ? (
        <Popover text={`${saving} ▾`} look={unsaved ? "quiet saved alarm" : "quiet saved"}>
          {(close) => <JobMenu close={close} />}
        </Popover>
      ) : (
        <span class={unsaved ? "vsw-saved vsw-alarm" : "vsw-saved vsw-muted"}>
          {screen.who} · {saving}
        </span>
      )}
      <Popover text="Keys" look="quiet keys">
        {() => (
          <div class="vsw-form">
            {[...(KEYS[screen.row?.form.form ?? ""] ?? []), ...(KEYS.all ?? [])].flatMap(([keys, does]) => [
              <b key={keys}>{keys}</b>,
              <span key={does}>{does}</span>,
            ])}
          </div>
        )}
      </Popover>
    </>
  );
}
