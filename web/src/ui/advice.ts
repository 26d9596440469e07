// The server gives the same advice to terminals, scripts and the page. This file removes or rewords what cannot be done
// on the page: editing a request's YAML, passing a flag, running a command or calling a route.

/** Advice that has a counterpart on the page, or that is sound without its last clause. */
const rewordings: [said: RegExp, onPage: string][] = [
  [/,? or set [^.]* (?:on this catalog|in the request)[^.]*\./g, "."],
  [/, or save the catalog as a file and name that\./g, ", or save the shop's price list and drop it as a file."],
  [/Save it as a file, and name that\./g, "Save the shop's price list, and drop it as a file."],
  [/Upload the catalog as a file, or have this server's operator .*/g, "Save its price list, and drop it as a file."],
  [/, and the catalog is set to decimal: (\w+)/g, ", and the catalog is set to a decimal $1"],
  [/ under suppliers in the request\./g, " among the supplier's terms, on the request's screen."],
  [/An operator can add to it with "rehearsal .*/g, "An administrator can add to it under Allowance."],
  [/Ask them to raise REHEARSAL_\w+\./g, "Ask them to raise it."],
  [/, on the page or with "rehearsal login"/g, ""],
  [/List the runs to find its id\./g, "Look for it under History."],
  [/Upload it first, or check the name\./g, "Look for it under Catalogs, or add its file again."],
  [/Upload the file under a name of up to 200 bytes with no slash.*/g, "Choose a shorter name, with no slash."],
];

const terminalOnly = [
  /[{}]/, // YAML
  /\b[a-z_]+: (?:[a-z]+\b|\d)|\b[a-z_]+:[,.]/, // a key, with or without its value
  /\b(?:any_of|order_at|valid_for|price_tolerance|extra_units|allow_hosts|held_out)\b/,
  /\bunder (?:items|columns|catalogs|suppliers|rates|plans|conditions|default|skip|again)\b/,
  /\b[Ss]et \w+ on this catalog\b/,
  /(?:^|\s)--?[a-z][\w-]*/, // a flag
  /(?:"|\b(?:with|use|to|run) )rehearsal [a-z]/, // a command
  /\/api\/|\berrand\b|\bREHEARSAL_[A-Z]/,
];

/** Matches one sentence. A full stop inside quotation marks, as in a product's name, does not end it. */
const sentence = /(?:"[^"]*"|[^.?]|[.?](?!\s+[A-Z"]))+[.?]?/g;

/** Quoted text is the person's own, and may look like anything, unless it is one of our commands. */
const withoutQuotations = (text: string) => text.replace(/"(?!rehearsal )[^"]*"/g, '""');

const reword = (text: string) => rewordings.reduce((so, [said, onPage]) => so.replace(said, onPage), text);

const isForPage = (text: string) => !terminalOnly.some((sign) => sign.test(withoutQuotations(text)));

const sentencesOf = (text: string) => (reword(text).match(sentence) ?? []).map((one) => one.trim());

/** Returns the part of a remedy that can be followed on the page, which may be nothing. */
export const pageRemedy = (remedy = "") => sentencesOf(remedy).filter(isForPage).join(" ");

/** Does the same for a message or a warning. Its first sentence states the fact, and is always kept. */
export const pageWords = (text: string) =>
  sentencesOf(text)
    .filter((one, i) => i === 0 || isForPage(one))
    .join(" ");
