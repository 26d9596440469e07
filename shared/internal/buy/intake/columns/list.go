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
	{"references", "Reference designators"},
	{"dnp", "Marks what is not to be bought"},
}
