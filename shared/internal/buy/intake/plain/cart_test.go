package plain

import "testing"

func TestAnOrderFormIsAPriceListAndNoCart(t *testing.T) {
	check(t, [][2]string{
		{"No,Name,Price,Qty,Total / Lights,,,, / 1,lamp,35,2,70 / 2,torch,40,,0 / Ropes,,,, / 3,cord,5,,0", "lamp 35; torch 40; cord 5"},
		{"Name,Price,Qty,Total / lamp,35,2,70 / torch,40,3,120 / cord,5,,0", "lamp 35@2; torch 40@3; cord 5"},
	})
}

func TestACartsOwnColumnsAndSumsRaiseNoQuestion(t *testing.T) {
	check(t, [][2]string{
		{",Mouser #,Order Qty.,Price (USD),Ext.: (USD) / 1,71-A,2,$5,$10 / 2,71-B,1,$3,$3 / 3,71-C,1,$1,$1 / Terms apply,,,Merchandise:,14", "71-A 5@2; 71-B 3; 71-C 1"},
		{"Quantity,Part Number,Available Quantity,Backorder Quantity,Unit Price,Extended Price / 10,A-ND,10,0,2,20 / 5,B-ND,0,5,3,15", "A-ND 2@10; B-ND 3@5 stock 0"},
	})
}

func TestAMatrixOfWholePricesIsAskedAbout(t *testing.T) {
	check(t, [][2]string{{"ITEM #,PW,PD,PS,PR / W0930,360,360,372,324 / W1230,399,399,411,360", "refused; PW? price []; PD? price [2 3]; PS? price [2 3]; PR? price [2 3]"}})
}
