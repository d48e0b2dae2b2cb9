/** The two live plots. */

import { useEffect, useState } from "preact/hooks";
import type { Plots, Reads } from "../messages";
import { Button, Check, count, Help, Popover, Problem, Select } from "../parts/controls";
import { useApp, useRead } from "../transport/context";
import { Legend, Plot } from "./plot";
import { loadPlotly, type Plotly } from "./plotly";

type Choice = Omit<Reads["plots"]["arguments"], "position" | "steps">;
const AUTOMATIC: Choice = { question: null, x: null, y: null, view: null, whole: false };

function PlotMenu({ plots, choice, onChange }: { plots: Plots; choice: Choice; onChange(choice: Choice): void }) {
  const { questions, columns, axes, views, ranges } = plots;
  // An axis belongs to one question, so choosing it keeps that question on screen.
  const pin = (change: Partial<Choice>) => onChange({ ...choice, question: plots.question, ...change });
  const upright = columns.filter(({ name, numeric }) => numeric && name !== axes[0]).map(({ name }) => name);
  if (!axes.length || (questions.length < 2 && columns.length < 2 && views.length < 2 && !ranges.length)) return null;
  return (
    <Popover text="Change ▾" label="Change what the plot shows" look="quiet end">
      {() => (
        <div class="vsw-form">
          {questions.length > 1 && (
            <>
              Question
              <Select
                label="Question"
                value={String(choice.question ?? "")}
                options={[
                  ["", "Follow the row on screen"],
                  ...questions.map((text, n): [string, string] => [String(n), text]),
                ]}
                onChange={(number) => onChange({ ...AUTOMATIC, question: number ? Number(number) : null })}
              />
            </>
          )}
          Across
          <Select
            label="Across"
            value={axes[0] ?? ""}
            options={columns.map(({ name }) => name)}
            onChange={(x) => pin({ x, y: null, view: null })}
          />
          {ranges.length > 0 && upright.length > 0 && (
            <>
              Up
              <Select
                label="Up"
                value={axes[1] ?? ""}
                options={[...upright, ["", "Nothing"]]}
                onChange={(y) => pin({ x: axes[0] ?? null, y: y || null })}
              />
            </>
          )}
          {views.length > 1 && (
            <>
              As
              <Select
                label="As"
                value={choice.view ?? views[0] ?? ""}
                options={views}
                onChange={(view) => pin({ view })}
              />
            </>
          )}
          <Button onPress={() => onChange(AUTOMATIC)}>Automatic</Button>
          {ranges.length > 0 && (
            <Check label="All rows" on={choice.whole} onChange={(whole) => onChange({ ...choice, whole })} />
          )}
        </div>
      )}
    </Popover>
  );
}

function Preview({ position }: { position: number }) {
  const { value, fresh } = useRead("preview", { position }, { delay: 60 });
  if (!value || !fresh) return null;
  return (
    <div class="vsw-preview">
      {value.picture && <img src={value.picture} alt="" />}
      <b>{value.name}</b> {value.text}
    </div>
  );
}

export function Charts() {
  const { store, screen, focusCard } = useApp();
  const [choices, setChoices] = useState<{ edition: number; choice: Choice }>();
  const [replay, setReplay] = useState<{ stamp: number; steps: number }>();
  const [hovered, setHovered] = useState<number>();
  const [plotly, setPlotly] = useState<Plotly>();
  const choice = choices?.edition === screen.edition ? choices.choice : AUTOMATIC;
  const steps = replay?.stamp === screen.stamp ? replay.steps : null;
  const isBlind = screen.row?.blind ?? false;
  const position = isBlind ? null : (screen.row?.position ?? null);
  const { value: plots, error, fresh } = useRead("plots", { position, steps, ...choice });
  useEffect(() => {
    if (plots && !plotly) void loadPlotly(store.kernel).then((loaded) => setPlotly(() => loaded));
  }, [plots]);
  if (!plots)
    return (
      <div class="vsw-plots" aria-busy={!error}>
        <Problem text={error} />
      </div>
    );

  const { upper, lower, rules } = plots;
  const rewind = (steps: number | undefined) =>
    setReplay(steps === undefined ? undefined : { stamp: screen.stamp, steps });
  const openNearest = (shares: number[], id: number | undefined) => {
    const point = plots.ranges.map(([low, high], axis) => ({
      name: plots.axes[axis] ?? "",
      low,
      high,
      share: shares[axis] ?? 0,
    }));
    if (fresh && id !== undefined) void store.act("open", { position: id });
    else if (fresh && point.length) void store.act("open nearest", { point });
  };
  const hasManyLines = (lower.figure.data as object[]).length > 5;
  const moment = steps !== null && steps < plots.steps ? `after ${count(plots.answers, "answer")}` : "now";

  return (
    <div class="vsw-plots" aria-busy={!fresh}>
      {isBlind && (
        <p class="vsw-empty vsw-upper">This plot is hidden, so that the model cannot sway your answer to this row.</p>
      )}
      <div class="vsw-upper" hidden={isBlind}>
        <div class="vsw-line">
          <h4>{upper.title}</h4>
          <Help about={upper.title} text={upper.help} />
          <PlotMenu
            plots={plots}
            choice={choice}
            onChange={(choice) => setChoices({ edition: screen.edition, choice })}
          />
        </div>
        {plots.questions.length > 1 && <span class="vsw-muted vsw-caption">{plots.questions[plots.question]}</span>}
        <Legend chart={upper} />
        <Plot plotly={plotly} chart={upper} look="hypotheses" onClick={openNearest} onHover={setHovered} />
        <Problem text={error} />
        <div class="vsw-muted vsw-caption">
          {upper.caption}{" "}
          {rules.length > 0 && (
            <Popover text="Rules that fit ▾" look="link">
              {() => (
                <>
                  <p>Each of these agrees with your answers so far. The next rows tell them apart.</p>
                  {rules.map((rule) => (
                    <pre key={rule}>{rule}</pre>
                  ))}
                </>
              )}
            </Popover>
          )}
        </div>
        {hovered !== undefined && <Preview position={hovered} />}
      </div>
      <div class="vsw-lower">
        <div class="vsw-line">
          <h4>{lower.title}</h4>
          <Help about={lower.title} text={lower.help} />
          {hasManyLines && (
            <Popover text="Lines ▾" look="quiet">
              {() => <Legend chart={lower} />}
            </Popover>
          )}
          {plots.steps > 1 && !isBlind && (
            <span class="vsw-line vsw-muted vsw-replay">
              Replay
              <input
                type="range"
                title="Take the upper plot back to an earlier answer"
                aria-label="Replay"
                aria-valuetext={moment}
                max={plots.steps}
                value={steps ?? plots.steps}
                onInput={(event) => rewind(event.currentTarget.valueAsNumber)}
                onPointerUp={focusCard}
              />
            </span>
          )}
        </div>
        {!hasManyLines && <Legend chart={lower} />}
        <Plot plotly={plotly} chart={lower} look="shrinkage" onClick={(_, id) => rewind(id)} />
        <span class="vsw-muted vsw-caption">{moment === "now" ? lower.caption : `Replay: the model ${moment}.`}</span>
      </div>
    </div>
  );
}
