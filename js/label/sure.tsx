/** Pages of rows that the model is sure of, to be confirmed at once. */

import { useState } from "preact/hooks";
import { Button, byId, Problem, Select } from "../parts/controls";
import { useKeys } from "../parts/keys";
import { Review } from "../parts/review";
import { useApp, useRead } from "../transport/context";

export function SureRows({ onClose }: { onClose(): void }) {
  const [{ option, round }, setPage] = useState<{ option: string | null; round: number }>({ option: null, round: 0 });
  useKeys((key) => {
    if (key === ".") onClose();
    return key === ".";
  });
  const turn = (to = option) => setPage({ option: to, round: round + 1 });
  return <SurePage key={round} option={option} turn={turn} onClose={onClose} />;
}

/** Its rows stay as they are, whatever colleagues answer meanwhile. */
function SurePage({ option, turn, onClose }: { option: string | null; turn(to?: string): void; onClose(): void }) {
  const { value, error } = useRead("sure rows", { option }, { frozen: true });
  const offered = useApp().screen.options.filter(({ id }) => value?.offered.includes(id));
  const back = (
    <Button hotkey="." onPress={onClose}>
      Back to the card
    </Button>
  );
  return (
    <div class="vsw-card vsw-sure">
      <div class="vsw-line">
        <h3>Are these all right?</h3>
        {value?.option && (
          <Select label="The label to check" value={value.option} options={byId(offered)} onChange={turn} />
        )}
      </div>
      <Problem text={error} />
      {value?.option ? (
        <Review listing={value.listing} option={value.option} canRuleOut onSaved={turn}>
          {back}
        </Review>
      ) : (
        <p class="vsw-empty">
          {value ? "The model is not yet sure of any row." : "Looking…"} {back}
        </p>
      )}
    </div>
  );
}
