/** Why a row has its label. */

import { useEffect, useRef } from "preact/hooks";
import { Button, Problem, Scroll } from "../parts/controls";
import { useRead } from "../transport/context";

export function Why({ position, threshold, onClose }: { position: number; threshold: number | null; onClose(): void }) {
  const { value, error } = useRead("why", { position, threshold });
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.show(), []);
  return (
    <dialog
      ref={dialog}
      class="vsw-dialog"
      aria-label="Why?"
      onClose={onClose}
      onKeyDown={({ key }) => key === "Escape" && dialog.current?.close()}
    >
      <div class="vsw-line">
        <h3 class="vsw-grow">{value?.headline ?? "Working it out…"}</h3>
        <Button onPress={() => dialog.current?.close()}>Close</Button>
      </div>
      <Problem text={error} />
      <Scroll label="The explanation" look="stack">
        <div class="vsw-line">
          {value?.pictures.map(([caption, picture]) => (
            <figure key={caption}>
              <img src={picture} alt="" />
              <figcaption>{caption}</figcaption>
            </figure>
          ))}
        </div>
        {value?.sections.map(([title, lines]) => (
          <div key={title}>
            <h4>{title}</h4>
            {lines.map((line) => (
              <p key={line}>{line}</p>
            ))}
          </div>
        ))}
      </Scroll>
    </dialog>
  );
}
