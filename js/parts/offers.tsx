/** Notices, and the buttons that Python offers with them. */

import { useState } from "preact/hooks";
import type { Actions, Notice, Offer } from "../messages";
import { useApp } from "../transport/context";
import { Button, Cross, classes } from "./controls";
import { useKeys } from "./keys";

function OfferButton({ offer, look, onTaken }: { offer: Offer; look?: string; onTaken?(): void }) {
  const { store, openTab } = useApp();
  const [asking, setAsking] = useState(false);
  const take = async () => {
    setAsking(false);
    const kind = offer.kind as keyof Actions | undefined;
    if (kind && !(await store.act(kind, (offer.arguments ?? {}) as never))) return;
    if (offer.tab) openTab(offer.tab);
    onTaken?.();
  };
  useKeys((key) => key === offer.key?.toLowerCase() && Boolean(take()));
  if (!asking) {
    return (
      <Button look={look} hotkey={offer.key} onPress={offer.confirm ? () => setAsking(true) : take}>
        {offer.text}
      </Button>
    );
  }
  return (
    <span class="vsw-line" role="alert">
      {offer.confirm}
      <Button onPress={() => setAsking(false)}>Cancel</Button>
      <Button look="no" onPress={take}>
        {offer.text}
      </Button>
    </span>
  );
}

export function Offers({ offers, look, onTaken }: { offers: Offer[]; look?: string; onTaken?(): void }) {
  return (
    <>
      {offers.map((offer) => (
        <OfferButton key={offer.text} offer={offer} look={look} onTaken={onTaken} />
      ))}
    </>
  );
}

export function NoticeLine({ notice, look, onTaken }: { notice: Notice; look?: string; onTaken?(): void }) {
  const { store } = useApp();
  return (
    <div class={classes("line", look)}>
      {notice.text && <span class="vsw-grow">{notice.text}</span>}
      <Offers offers={notice.offers} onTaken={onTaken} />
      {notice.dismissible && <Cross label="Dismiss" onPress={() => store.act("dismiss", { text: notice.text })} />}
    </div>
  );
}
