package columns

// listMeanings lists the commonest first, as a person is offered them.
var listMeanings = []Meaning{
	{Ignore, "Not needed"},
	{"item", "What is needed"},
	{"quantity", "How many"},
	{"description", "Description"},
	{"mpn", "Manufacturer's part number"},
	{"sku", "A shop's part number"},
	{"any_of", "Another part that will do"},
	{"detail", "Size, colour, footprint or the like"},
	{"unit", "What the quantity counts, such as dozens"},
	{"pack", "Units in each pack that the quantity counts"},
	{"dnp", "Marks what is not to be bought"},
	{"buy", "Marks what is to be bought"},
	{"optional", "Marks what is bought only if it fits"},
	{"required", "Marks what must be bought, so that the rest is optional"},
	{"references", "Reference designators"},
	{"value", "A component's value, such as 10k"},
	{"total", "How many for all boards together"},
	{"spare", "How many more to buy as spares"},
	{"have", "How many are at hand already"},
	{"title", "Its name, unless it has a manufacturer's part number"},
	{"link", "Link to the product"},
}
