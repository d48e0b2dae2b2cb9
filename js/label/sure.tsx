/** Pages of rows that the model is sure of, to be confirmed at once. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button, byId, Problem, Select } from "../parts/controls";
import { useKeys } from "../parts/keys";
import { Review } from "../parts/review";
import { useApp, useRead } from "../transport/context";

export function SureRows({ onClose }: { onClose(): void }) {
  const { screen } = useApp();
  const [wanted, setWanted] = useState<string | null>(null);
  const [round, setRound] = useState(0);
  return (
    <div class="vsw-card">
      <SurePage key={`${wanted} ${round}`} wanted={wanted} onSaved={() => setRound(round + 1)} onClose={onClose}>
        {(option, offered) => (
          <Select
            label="The label to check"
            value={option}
            options={byId(screen.options.filter(({ id }) => offered.includes(id)))}
            onChange={setWanted}
          />
        )}
      </SurePage>
    </div>
  );
}

interface SurePageProps {
  wanted: string | null;
  onSaved(): void;
  onClose(): void;
  children(option: string, offered: string[]): ComponentChildren;
}

/** Its rows stay as they are, whatever colleagues answer meanwhile. */
function SurePage({ wanted, onSaved, onClose, children }: SurePageProps) {
  const { value, error } = useRead("sure rows", { option: wanted }, { frozen: true });
  useKeys((key) => {
    if (key === ".") onClose();
    return key === ".";
  });
  const back = (
    <Button hotkey="." onPress={onClose}>
      Back to the card
    </Button>
  );
  return (
    <>
      <div class="vsw-line">
        <h3>Are these all right?</h3>
        {value?.option && children(value.option, value.offered)}
      </div>
      <Problem text={error} />
      {value?.option ? (
        <Review listing={value.listing} option={value.option} canRuleOut onSaved={onSaved}>
          {back}
        </Review>
      ) : (
        <p class="vsw-empty">
          {value ? "The model is not yet sure of any row." : "Looking…"} {back}
        </p>
      )}
    </>
  );
}
