/** The kinds of mishap that the form has a switch for, and its words for them. */
export const mishaps = [
  ["stock_out", "A shop runs out"],
  ["price_rise", "A price jumps by 25%"],
  ["late_delivery", "A parcel is a day late"],
  ["payment_declined", "A shop declines my payment"],
  ["code_refused", "A shop refuses my discount code"],
  ["lost_reply", "A payment gets no answer"],
  ["throttled", "A shop is too busy to answer"],
] as const;
