package plain

import (
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
)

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

func TestSumsTellAPriceFromATotalInAnyLanguage(t *testing.T) {
	check(t, [][2]string{
		{"SKU;Antall;Enhetspris;Utvidet pris NOK / A-1;10;2,50;25,00 / B-2;4;11,25;45,00", "A-1 2.5@10 NOK; B-2 11.25@4 NOK"},
		{"SKU;Utvidet pris NOK;Enhetspris;Antall / A-1;30;3;10 / B-2;44;11;4", "A-1 3@10 NOK; B-2 11@4 NOK"},
		{`SKU,Antall,Enhetspris,Utvidet pris NOK / A-1,10,"2,50000","25,00" / B-2,4,"11,25000","45,00"`, "A-1 2.5@10 NOK; B-2 11.25@4 NOK"},
		{"Delenummer;Antall;Enhetspris;Utvidet pris NOK / AB-100;10;2,50;25,00 / BC-200;4;11,25;45,00", "refused; Delenummer? item []"},
		{"SKU;Antall;Enhetspris;Utvidet pris NOK / A-1;1;2,50;2,50", "refused; Enhetspris? price []"},
		// The count could be a pack, and what is not plainly money could be a weight.
		{"SKU;Darab;Egységár;Összesen HUF / A-1;10;2,50;25,00 / B-2;4;11,25;45,00", "A-1 2.5 HUF; B-2 11.25 HUF; Darab? ordered [2 3]"},
		{"SKU;Összesen;Darab;Egységár / A-1;25,50;10;2,55 / B-2;45,00;4;11,25", "refused; Darab? ordered [2 3]; Egységár? price []"},
	})
}

func TestATotalsCurrencyOutlivesAnAnswer(t *testing.T) {
	for _, c := range []struct {
		rows string
		said columns.Answers
	}{
		{"SKU;Antall;Enhetspris;Utvidet pris NOK / A-1;1;2,50;2,50", columns.Answers{"Enhetspris": "price"}},
		{"SKU;Antall;Enhetspris;Utvidet pris NOK / A-1;10;2,50;25,00", columns.Answers{"Antall": "ignore"}},
		{"SKU;Antall;Enhetspris;Utvidet pris NOK / A-1;10;2,50;25,00", columns.Answers{"Enhetspris": "price", "Antall": "ignore", "Utvidet pris NOK": "ignore"}},
	} {
		if got := describe(readCSV(c.rows, c.said)); got != "A-1 2.5 NOK" {
			t.Errorf("%s with %s gave %s", c.rows, c.said, got)
		}
	}
}
