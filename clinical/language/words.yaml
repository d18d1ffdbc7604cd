# Words that tell a report's language, without their accents. Model-written. The lexicon's words count as English.

# Other languages write these too, so they count for neither side.
shared: no non in an on as or is of at to per also was die pneumothorax thorax pleural pleura pleurale normal bilateral
  lateral basal apical central frontal distal proximal medial anterior posterior superior inferior aorta mediastinum
  hilum hilus sinus trachea drain situ cor status post silhouette absence nodule nodules opacification consolidation
  condensation fracture contour contours lobe base bases apex stable minimal discrete volume transparence tube
  infiltrate ap pa ct cm mm xxxx cardio vascular hilar perihilar alveolar interstitial costal diaphragm abdomen
  pacemaker port stent clips edema pneumonia hernia granuloma tumor lesion ok links
english: the and with without are were has have been there this that these which from for not but seen noted left right
  upper lower both any new old than may be by it its within well good same none nothing yes see above please study
  liver kidney kidneys spleen brain knee tear cyst stone bone size mild

english_endings: ing ed ly ous ness ity ive ys sis itis aly ic ary ful less ated pathy ectomy
foreign_endings: ung ungen keit heit lich liche licher ische ischer zione zioni mento cion ciones cao coes dade ique iques
  aire aires eux euse megalia megalie iaca iaco ico icos icas ych ego nej owe owych ej mistir maktadir medi madi
  lijk lijke heid sjon

foreign:
  german: kein keine keinen keiner ohne nicht und der das dem den des mit im ist sind bei zur zum rechts rechten rechter linken
    linker beidseits bds herz lunge lungen erguss pleuraerguss unauffallig unauffaellig regelrecht nachweis befund beurteilung
    frei gross stauung infiltrat zwerchfell verschattung
  french: pas de du des le la les et est sans avec une un dans au aux sur droit droite gauche epanchement foyer aucun aucune
    poumon poumons coeur normale normaux libres anomalie opacite
  spanish: sin con el los las del en se ni hay derrame derecho derecha izquierdo izquierda neumotorax neumonia silueta
    observa observan senos pulmon pulmones pulmonar pulmonares hallazgos normales torax
  italian: di della dei nei nel il che sono senza nessun nessuna assenza destro destra sinistro sinistra versamento
    pneumotorace ombra limiti polmonare polmonari addensamento norma
  portuguese: sem com nao da dos em ausencia direita direito esquerda esquerdo pneumotorax seios livres pulmoes normais
  dutch: geen het een van zonder niet zijn beiderzijds hart longen longvelden afwijkingen infiltraat pleuravocht vocht
  scandinavian: ingen inga inget ikke inte uten uden utan och og med av pa hoyre hojre hoger venstre vanster hjerte hjarta
    lunger lungor
  slavic: bez nie jest oraz po prawej lewej odma odmy pluca plucne zmian serce neni vpravo vlevo plice nema desno lijevo
    levo uredan
  turkish: ile yok yoktur sag akciger kalp mevcut izlendi izlenmedi dogal pnomotoraks
  others: tidak tampak dan kanan kiri paru dalam fara drept stang si nincs nem jobb bal ei oikealla vasemmalla khong phoi
    walang sine
