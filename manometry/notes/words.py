"""The built-in words of markers and diaries, by meaning.

Each entry lists English, German, French, Spanish, Italian and Dutch phrases, separated by commas. Case and accents do
not matter, and * stands for the rest of a word.
"""

PROTOCOL_WORDS = {
    "wet": """wet swallow*, wetswallow*, ws, water swallow*, liquid swallow*, saline swallow*, single swallow*, sws,
        wasserschluck*, nassschluck*, nasser schluck, feuchtschluck*, feuchter schluck, einzelschluck*,
        deglutition humide, deglutition liquide, deglutition d eau, deglucion humeda, deglucion liquida, trago de agua,
        trago humedo, deglutizione umida, deglutizione liquida, natte slik*, waterslik*""",
    "swallow": "swallow*, sw, bolus, schluck*, deglutition*, deglucion*, trago*, deglutizion*, slik, slikken, slok",
    "water": "wet, water, liquid, saline, h2o, nacl, wasser, nass, flussig, eau, agua, acqua",
    "other_bolus": """dry, ds, solid*, semisolid*, viscous, visc, vs, saliva*, spontaneous, bread, marshmallow*, rice,
        cracker*, biscuit*, apple*, yog*, jelly, gel, pudding, puree, honey, thick*, barium, pill, tablet*, effortful,
        trocken*, leerschluck*, fest*, viskos*, speichel*, spontan*, brot*, reis, apfel*, joghurt*, brei*, seche,
        visqu*, salive, seca, seco, viscos*, secca, secco, droge, droog, vast, vaste, speeksel*, brood""",
    "mrs": """mrs, multiple rapid*, multiple swallow*, rapid swallow*, multiple water swallow*, mws, mehrfachschluck*,
        multiple schnelle*, schnelle schluck*, multiple schluck*, deglutitions rapides, deglutitions multiples,
        degluciones rapidas, degluciones multiples, deglutizioni rapide, deglutizioni multiple, snelle slik*""",
    "rdc": """rdc, rapid drink*, drink challenge, drinking challenge, free drink*, rdt, schnelltrink*,
        schnelles trinken, trinktest, trinkversuch, freies trinken, boisson rapide, deglutition rapide, bebida rapida,
        sobrecarga de agua, bevuta rapida, snel drinken, drinktest""",
    "rest": """baseline, base line, rest, resting, basal*, landmark*, ruhe, ruhedruck*, ruhephase, basislinie, repos,
        reposo, riposo, rustdruk, rust""",
    "invalid": """invalid, discard*, ignore, delete*, cancel*, void, error, mistake, artefact, artifact, double, bad,
        missed, ungultig, verworfen, fehler, artefakt, doppel*, invalide, annule*, invalid*, nulo, anulad*, doble,
        annullat*, doppia, ongeldig, dubbel*""",
    "repeat": "repeat*, redo, again, retry, wiederhol*, wdh, nochmal*, repet*, ripet*, herha*, opnieuw",
}

CONTEXT_WORDS = {
    "supine": """supine, supin, lying, lie down, lies down, lay down, laid down, laying, recumbent, bed, bedtime,
        left lateral, right lateral, liegen*, liegt, ruckenlage, linksseitenlage, hingelegt, hinlegen, bett, couche*,
        allonge*, decubit*, lit, supino, supina, acostad*, tumbad*, cama, sdraiat*, letto, liggen*, rugligging""",
    "upright": """upright, sitting, sit, sat up, seated, standing, stand, stood up, erect, walk*, got up, get up,
        gets up, getting up, out of bed, aufrecht*, sitz*, stehen*, aufgestanden, aufstehen, spazier*, assis*, debout,
        leve, lever, sentad*, sedestacion, de pie, levantad*, erguid*, sedut*, in piedi, erett*, alzat*, rechtop,
        zitten*, staand, opgestaan, opstaan""",
    "reclined": """semi recumbent, semirecumbent, semi supine, semi upright, reclin*, halbliegend, halbsitzend,
        semi assis*, semisentad*, semisedut*, halfzittend""",
    "meal": """meal*, breakfast, lunch*, dinner, supper, brunch, eat, eats, eating, ate, food, mahlzeit*, essen,
        gegessen, fruhstuck*, mittagessen, abendessen, abendbrot, nachtessen, testmahlzeit, repas, dejeuner, diner,
        souper, manger, comida, desayuno, almuerzo, cena, comer, pasto, colazione, pranzo, maaltijd, ontbijt, avondeten,
        middageten, eten""",
    "snack": """snack*, drink, drinks, drinking, drank, coffee, tea, juice, imbiss, zwischenmahlzeit, trinken,
        getrunken, getrank*, kaffee*, tee, collation, gouter, boisson, cafe, merienda, bebida, spuntino, merenda,
        bevanda, caffe, tussendoor*, drinken, koffie, thee""",
    "sleep": """sleep*, asleep, slept, nap, napping, lights out, lights off, schlaf*, eingeschlafen, einschlafen,
        geschlafen, mittagsschlaf, nachtruhe, sommeil, endormi*, dormi*, sieste, sueno, siesta, sonno, addormentat*,
        slaap, slapen, dutje""",
    "wake": """wake*, woke*, waking, awake*, awoke, wach, aufgewacht, aufwachen, erwacht, reveil*, despert*, despiert*,
        svegli*, risveglio, wakker""",
}

SYMPTOM_WORDS = {
    "chest_pain": """chest pain*, chestpain, chest discomfort, chest tightness, chest pressure, pain in chest,
        pain in the chest, retrosternal pain, cp, brustschmerz*, thoraxschmerz*, schmerzen in der brust, brustenge,
        douleur* thoracique*, dolor toracico, dolor de pecho, dolor en el pecho, dolore toracico, dolore al petto,
        pijn op de borst, borstpijn""",
    "dysphagia": """dysphagi*, food stuck, food sticking, food sticks, stuck, sticking, difficulty swallowing,
        trouble swallowing, swallowing difficult*, swallowing problem*, schluckbeschwerd*, schluckstorung*,
        steckenbleiben, bleibt stecken, blocage, disfagia, dysfagie, slikklacht*, passageklacht*""",
    "heartburn": """heartburn, heart burn, pyrosis, burning, sodbrennen, brulure*, pirosis, acidez, ardor, pirosi,
        bruciore, zuurbranden, maagzuur""",
    "regurgitation": "regurg*, rigurgit*, oprisping*",
    "reflux": "reflux*, reflujo, reflusso",
    "cough": "cough*, husten*, gehustet, toux, tos, tosse, hoest*",
    "belch": "belch*, burp*, aufstossen, rulps*, eruct*, eruttazion*, boeren",
    "nausea": "nause*, ubelkeit, misselijk*",
    "vomiting": "vomit*, erbrechen, erbrochen, vomiss*, braken",
    "globus": "globus, lump in throat, globusgefuhl, klossgefuhl",
    "abdominal_pain": "abdominal pain, stomach pain, stomach ache, epigastric pain, bauchschmerz*, magenschmerz*",
    "pain": "pain, pains, schmerz*, douleur*, dolor, dolore, pijn",
    "symptom": "symptom*, event button, button, beschwerde*, sintoma*, sintomo, klacht*",
}

GRAMMAR_WORDS = {
    "start": """start*, begin*, began, onset, anfang, beginn*, debut, inicio, comienzo, inizio, aanvang""",
    "end": """end, ends, ended, stop*, finish*, done, gone, resolved, ende, beendet, fertig, vorbei, fin, termin*, fine,
        finito, einde, eind, klaar""",
    "no": "no, not, none, without, skipped, couldn t, cannot, can t, didn t, kein*, nicht, ohne, pas, sans, sin, non, "
    "senza, nessun*, geen, niet, zonder",
    "relative": """after, before, during, while, since, post, pre, following, nach, vor, wahrend, beim, seit, apres,
        avant, pendant, despues, antes, durante, dopo, prima, na, voor, tijdens""",
    "approximate": """about, approx*, around, roughly, circa, ca, estimated, handwritten, hand written, paper, etwa,
        ungefahr, gegen, handschriftlich*, papier*, environ, vers, aprox*, ongeveer, rond""",
    "medication": """medic*, meds, drug*, ppi, antacid*, gaviscon, syrup, medikament*, farmac*, medicijn*""",
    "filler": """ml, cc, x, nr, n, number, of, the, a, to, in, at, with, position, posture, test, patient, pt, time,
        and, pressure, period, mit, im, von, lage, de, di, du, en, con, met, ok""",
}
